climg_sources += files(
  'convolve.c',
  'dft.c',
  'gemm.c',
  'multiply.c',
  'workspace.c',
)
kernel_files += files(
  kernels / 'spectrum/multiply-spectra.cl',
  kernels / 'spectrum/transfer.cl',
)

if cc.has_header('vkFFT.h', required: get_option('vkfft'))
  # VkFFT is 30,000 lines of header that only write kernels, and optimising them is slow.
  climg_dependencies += declare_dependency(
    link_with: static_library(
      'climg-vkfft',
      'vkfft.c',
      c_args: ['-DCL_TARGET_OPENCL_VERSION=120', '-U_FORTIFY_SOURCE'],
      dependencies: [glib, opencl, libm],
      include_directories: ['../..', '../../include', '../../../kernels'],
      gnu_symbol_visibility: 'hidden',
      override_options: ['optimization=0'],
    ),
  )
else
  climg_sources += files('no-vkfft.c')
endif

clblast = dependency('clblast', required: get_option('clblast'))
# Only its header: the library is loaded at first use.
climg_dependencies += [clblast.partial_dependency(compile_args: true, includes: true), dependency('dl')]
climg_sources += files(clblast.found() ? 'clblast.c' : 'no-clblast.c')
