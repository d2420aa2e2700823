"""Learners over numbered arms. They know nothing of radio."""
