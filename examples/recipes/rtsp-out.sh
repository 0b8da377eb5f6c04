#!/bin/sh
# rtsp-out.sh URL: publishes a blurred webcam to an RTSP server, until Ctrl-C is pressed. CAMERA replaces the source.
# It has no -e, because rtspclientsink can wait for ever at the end of a stream.
# shellcheck disable=SC2086 # the variables hold several words of the pipeline
exec gst-launch-1.0 -q ${CAMERA:-v4l2src} ! clcvtcolor ! video/x-raw,format=I420 ! clblur sigma=8 \
    ! queue ! x264enc tune=zerolatency ! rtspclientsink location="$1" protocols=tcp
