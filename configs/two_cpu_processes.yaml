# MULTI_GPU is what makes accelerate start several processes itself; MULTI_CPU expects MPI.
# The ids hide any real GPU, so the processes run on the processor and talk through gloo.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
gpu_ids: "-1,-1"
use_cpu: false
num_processes: 2
mixed_precision: "no"
