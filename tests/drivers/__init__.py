"""The checks of ./dev soak drivers that are not the ordinary tests run on another driver."""
