"""Suggestions in every text box of the browser.

extension/      the extension's own files
assembly        writes those and the shared client to the folder that the browser loads
host            the process that the browser starts, which answers the extension over its standard streams
registration    tells the browsers how to start it
"""
