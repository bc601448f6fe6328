"""Runs testdata/programs/Soak.java under the agent, in rounds that a seed determines."""
