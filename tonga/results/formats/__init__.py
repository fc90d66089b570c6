"""The formats that CI systems read.

Each module's `convert` takes Records and gives the document in pieces. It has read and checked
the whole of the results by the time that it returns.
"""
