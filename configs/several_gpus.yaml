# Set the number of GPUs here or with --num_processes. Before Ampere, use fp16.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
use_cpu: false
gpu_ids: all
num_processes: 2
mixed_precision: bf16
