# Sends nothing until each receiver has a destination, such as pagerduty_configs or slack_configs.
route:
  receiver: notify
  group_by: [namespace, job, model]
  routes:
    - receiver: page
      matchers: [severity="critical"]
receivers:
  - name: page
  - name: notify
