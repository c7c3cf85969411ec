"""How far one key point supports another: from their texts, their matches or a file."""
