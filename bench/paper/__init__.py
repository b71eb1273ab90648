"""Reruns the experiments of the HMM-EDA paper, and tests its claims."""
