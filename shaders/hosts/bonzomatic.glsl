/* host
# Its shaders declare their own inputs.
name = "Bonzomatic"
signs = ["fGlobalTime", "v2Resolution", "texFFT"]

[inputs]
fGlobalTime = "time"
fFrameTime = "time_step"
v2Resolution = "resolution"
texFFT = "spectrum"
texFFTSmoothed = "smoothed_spectrum"
texFFTIntegrated = "integrated_spectrum"
texPreviousFrame = "last_frame"
texNoise = "noise"
out_texcoord = "uvs"
*/
