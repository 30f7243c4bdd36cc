"""The built-in explanation methods. Each file here is one, and declares it as `METHOD`.

Planning a study lists them, so whatever loads torch is imported with `lazy`.
"""
