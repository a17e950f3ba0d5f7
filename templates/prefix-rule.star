prefix_rule(pattern = {{ argv | json }}, decision = {{ decision | json }})
