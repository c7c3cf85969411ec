"""The page of a metric's Space, where it is uploaded as `app.py`.

The widget of `evaluate` takes a flat table, and these metrics take nested records, so this one takes JSON.
"""

import json
from pathlib import Path

import evaluate

if __name__ == "__main__":
    import gradio

    metric = evaluate.load(str(next(Path(__file__).parent.glob("kp*_*.py"))))
    gradio.Interface(
        lambda predictions, references: metric.compute(
            predictions=json.loads(predictions), references=json.loads(references)
        ),
        inputs=[gradio.Code(language="json", label=name) for name in ("predictions", "references")],
        outputs=gradio.JSON(label="results"),
        title=metric.name,
        description=metric.description,
        article=f"```\n{metric.inputs_description}\n```",
    ).launch()
