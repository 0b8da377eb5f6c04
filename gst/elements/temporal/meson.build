names = ['deinterlace', 'denoise', 'stabilize']
