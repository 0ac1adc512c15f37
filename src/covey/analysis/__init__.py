"""The figures that people ask of a result, worked out once for every place that shows them."""
