{% if install is not startingwith("#!") %}
#!/usr/bin/env bash
{% endif %}
{{ install }}
