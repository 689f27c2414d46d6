"""What the app and the browser's host both keep for a writer: their profile, predictors and neural model.

It is apart from the app because the host must start without importing Shiny.
"""
