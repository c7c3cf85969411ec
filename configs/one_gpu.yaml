# The first GPU that is visible; CUDA_VISIBLE_DEVICES chooses another. Before Ampere, use fp16.
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
use_cpu: false
num_processes: 1
mixed_precision: bf16
