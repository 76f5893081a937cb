"""Speed and memory against peers in the same run. Run each as `python -m benchmarks.NAME`."""
