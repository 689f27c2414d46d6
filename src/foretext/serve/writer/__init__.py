"""What the app, the browser's host and the language server all do for a writer. Start at session.py.

It is apart from the app because the other two must start without importing Shiny.
"""
