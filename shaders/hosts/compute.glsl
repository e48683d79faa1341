/* host
name = "compute"
signs = ["(local_size_x", ", local_size_x", "gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_WorkGroupID"]
suffixes = [".comp"]
refusal = "this is a compute shader, which draws nothing; compute shaders are not supported"
*/
