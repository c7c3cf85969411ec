# MULTI_GPU is what makes accelerate start several processes itself; MULTI_CPU expects MPI.
# On a machine without a GPU they talk through gloo. On one with a GPU, add --use_cpu --ddp_backend gloo.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
use_cpu: false
num_processes: 2
mixed_precision: "no"
