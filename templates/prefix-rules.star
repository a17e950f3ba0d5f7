{% for rule in overlay or outputs["exec-policies"] %}
prefix_rule({% for key in ["pattern", "decision", "justification", "match"] if rule[key] %}{{ key }} = {{ rule[key] | json }}{{ "" if loop.last else ", " }}{% endfor %})
{% endfor %}
