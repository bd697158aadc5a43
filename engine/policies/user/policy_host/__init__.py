"""The process that runs a student's code. It imports nothing of the engine, and so starts quickly.

Requests and replies are pickled plain data. `process.py` in the folder above is the other end.
"""
