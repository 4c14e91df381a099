# Written by `make generate` from deploy/generate. Change it there.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: model-monitor
spec:
  groups:
  - name: model-monitor
    interval: 30s
    rules:
    - alert: ModelRecallDropped
      expr: |-
        max by (namespace, job, model) (
          (
            (
              (model_recall_dropped == 1)
              and on (namespace, job, model, instance, view) model_recall_ratio
            )
            and on (namespace, job, instance, model, view) (
              model_recall_dropped{view="live"}
              or on (namespace, job, instance, model) model_recall_dropped
            )
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
      for: 1m
      keep_firing_for: 20m
      labels:
        severity: critical
      annotations:
        summary: Recall of {{ $labels.model }} dropped
        description: Recall was {{ range query "max by (namespace, job, model) ( ( model_recall_before_drop_ratio
          and on (namespace, job, instance, model, view) ( model_recall_dropped{view=\"live\"} or on (namespace,
          job, instance, model) model_recall_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) }}{{ humanizePercentage .Value }}{{ end }}{{ end }}, and has been
          {{ range query "max by (namespace, job, model) ( ( model_recall_since_drop_ratio and on (namespace,
          job, instance, model, view) ( model_recall_dropped{view=\"live\"} or on (namespace, job, instance,
          model) model_recall_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) }}{{ humanizePercentage .Value }}{{ end }}{{ end }} since {{ range
          query "max by (namespace, job, model) ( ( model_recall_drop_start_timestamp_seconds and on (namespace,
          job, instance, model, view) ( model_recall_dropped{view=\"live\"} or on (namespace, job, instance,
          model) model_recall_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) }}{{ humanizeTimestamp .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelrecalldropped
    - alert: ModelPrecisionDropped
      expr: |-
        max by (namespace, job, model) (
          (
            (
              (
                (
                  (model_precision_dropped == 1)
                  and on (namespace, job, model, instance, view) model_precision_ratio
                )
                and on (namespace, job, instance, model, view) (
                  model_precision_dropped{view="live"}
                  or on (namespace, job, instance, model) model_precision_dropped
                )
              )
              unless on (namespace, job, model, view) (
                (max_over_time(model_recall_dropped[30m]) == 1)
                and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
              )
            )
            or on (namespace, job, instance, model, view) (
              (
                (
                  (model_precision_dropped == 1)
                  and on (namespace, job, model, instance, view) model_precision_ratio
                )
                and on (namespace, job, instance, model, view) (
                  model_precision_dropped{view="live"}
                  or on (namespace, job, instance, model) model_precision_dropped
                )
              )
              and on (namespace, job, instance, model, view) (
                model_precision_since_drop_ratio
                < on (namespace, job, instance, model, view) (
                  (
                    (
                      model_precision_before_drop_ratio
                      * on (namespace, job, instance, model, view) (
                        last_over_time(model_recall_since_drop_ratio[30m])
                        / on (namespace, job, instance, model, view) last_over_time(model_recall_before_drop_ratio[30m])
                      )
                    )
                    / on (namespace, job, instance, model, view) (
                      (
                        model_precision_before_drop_ratio
                        * on (namespace, job, instance, model, view) (
                          last_over_time(model_recall_since_drop_ratio[30m])
                          / on (namespace, job, instance, model, view) last_over_time(model_recall_before_drop_ratio[30m])
                        )
                      )
                      + on (namespace, job, instance, model, view) (1 - model_precision_before_drop_ratio)
                    )
                  ) - 0.1
                )
              )
            )
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
      for: 5m
      keep_firing_for: 20m
      labels:
        severity: critical
      annotations:
        summary: Precision of {{ $labels.model }} dropped
        description: Precision was {{ range query "max by (namespace, job, model) ( ( model_precision_before_drop_ratio
          and on (namespace, job, instance, model, view) ( model_precision_dropped{view=\"live\"} or on
          (namespace, job, instance, model) model_precision_dropped ) ) and on (namespace, job, instance,
          model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) }}{{ humanizePercentage
          .Value }}{{ end }}{{ end }}, and has been {{ range query "max by (namespace, job, model) ( (
          model_precision_since_drop_ratio and on (namespace, job, instance, model, view) ( model_precision_dropped{view=\"live\"}
          or on (namespace, job, instance, model) model_precision_dropped ) ) and on (namespace, job,
          instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) }}{{ humanizePercentage
          .Value }}{{ end }}{{ end }} since {{ range query "max by (namespace, job, model) ( ( model_precision_drop_start_timestamp_seconds
          and on (namespace, job, instance, model, view) ( model_precision_dropped{view=\"live\"} or on
          (namespace, job, instance, model) model_precision_dropped ) ) and on (namespace, job, instance,
          model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) }}{{ humanizeTimestamp
          .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelprecisiondropped
    - alert: ModelSegmentRecallDropped
      expr: |-
        max by (namespace, job, model, segment, value) (
          (
            (
              (
                (model_segment_recall_dropped == 1)
                and on (namespace, job, model, segment, value, instance, view) model_segment_recall_ratio
              )
              and on (namespace, job, instance, model, view) (
                model_recall_dropped{view="live"}
                or on (namespace, job, instance, model) model_recall_dropped
              )
            )
            unless on (namespace, job, model, view) (
              (max_over_time(model_recall_dropped[30m]) == 1)
              and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
            )
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
      for: 5m
      keep_firing_for: 20m
      labels:
        severity: warning
      annotations:
        summary: Recall of {{ $labels.model }} dropped where {{ $labels.segment }} is {{ $labels.value
          }}
        description: Recall there has been {{ range query "max by (namespace, job, model, segment, value)
          ( ( model_segment_recall_since_drop_ratio and on (namespace, job, instance, model, view) ( model_recall_dropped{view=\"live\"}
          or on (namespace, job, instance, model) model_recall_dropped ) ) and on (namespace, job, instance,
          model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) (eq .Labels.segment
          $labels.segment) (eq .Labels.value $labels.value) }}{{ humanizePercentage .Value }}{{ end }}{{
          end }} since {{ range query "max by (namespace, job, model, segment, value) ( ( model_segment_recall_drop_start_timestamp_seconds
          and on (namespace, job, instance, model, view) ( model_recall_dropped{view=\"live\"} or on (namespace,
          job, instance, model) model_recall_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) (eq .Labels.segment $labels.segment) (eq .Labels.value $labels.value)
          }}{{ humanizeTimestamp .Value }}{{ end }}{{ end }}, against a baseline of {{ range query "max
          by (namespace, job, model, segment, value) ( ( model_segment_recall_before_drop_ratio and on
          (namespace, job, instance, model, view) ( model_recall_dropped{view=\"live\"} or on (namespace,
          job, instance, model) model_recall_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) (eq .Labels.segment $labels.segment) (eq .Labels.value $labels.value)
          }}{{ humanizePercentage .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelsegmentrecalldropped
    - alert: ModelSegmentPrecisionDropped
      expr: |-
        max by (namespace, job, model, segment, value) (
          (
            (
              (
                (
                  (
                    (model_segment_precision_dropped == 1)
                    and on (namespace, job, model, segment, value, instance, view) model_segment_precision_ratio
                  )
                  and on (namespace, job, instance, model, view) (
                    model_precision_dropped{view="live"}
                    or on (namespace, job, instance, model) model_precision_dropped
                  )
                )
                unless on (namespace, job, model, view) (
                  (max_over_time(model_recall_dropped[30m]) == 1)
                  and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
                )
              )
              unless on (namespace, job, model, view) (
                (max_over_time(model_precision_dropped[30m]) == 1)
                and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
              )
            )
            unless on (namespace, job, model, segment, value, view) (
              (max_over_time(model_segment_recall_dropped[30m]) == 1)
              and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
            )
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
      for: 5m
      keep_firing_for: 20m
      labels:
        severity: warning
      annotations:
        summary: Precision of {{ $labels.model }} dropped where {{ $labels.segment }} is {{ $labels.value
          }}
        description: Precision there has been {{ range query "max by (namespace, job, model, segment,
          value) ( ( model_segment_precision_since_drop_ratio and on (namespace, job, instance, model,
          view) ( model_precision_dropped{view=\"live\"} or on (namespace, job, instance, model) model_precision_dropped
          ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) ==
          1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) (eq .Labels.segment $labels.segment) (eq .Labels.value $labels.value)
          }}{{ humanizePercentage .Value }}{{ end }}{{ end }} since {{ range query "max by (namespace,
          job, model, segment, value) ( ( model_segment_precision_drop_start_timestamp_seconds and on
          (namespace, job, instance, model, view) ( model_precision_dropped{view=\"live\"} or on (namespace,
          job, instance, model) model_precision_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) (eq .Labels.segment $labels.segment) (eq .Labels.value $labels.value)
          }}{{ humanizeTimestamp .Value }}{{ end }}{{ end }}, against a baseline of {{ range query "max
          by (namespace, job, model, segment, value) ( ( model_segment_precision_before_drop_ratio and
          on (namespace, job, instance, model, view) ( model_precision_dropped{view=\"live\"} or on (namespace,
          job, instance, model) model_precision_dropped ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) (eq .Labels.segment $labels.segment) (eq .Labels.value $labels.value)
          }}{{ humanizePercentage .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelsegmentprecisiondropped
    - alert: ModelRecallBelowTarget
      expr: |-
        max by (namespace, job, model) (
          (
            model_recall_ratio
            and on (namespace, job, instance, model, view, window) (
              bottomk by (namespace, job, model) (
                1,
                (
                  (
                    model_cases
                    and on (namespace, job, instance, model, view, window) (
                      (
                        model_recall_upper_ratio
                        < on (namespace, job, instance, model) group_left () model_recall_target_ratio
                      )
                      or on (namespace, job, instance, model, view, window) (
                        model_recall_lower_ratio
                        >= on (namespace, job, instance, model) group_left () model_recall_target_ratio
                      )
                    )
                  )
                  and on (namespace, job, instance, model, view) (
                    model_recall_dropped{view="live"}
                    or on (namespace, job, instance, model) model_recall_dropped
                  )
                )
                and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
              )
              and on (namespace, job, instance, model, view, window) (
                model_recall_upper_ratio
                < on (namespace, job, instance, model) group_left () model_recall_target_ratio
              )
            )
          )
          unless on (namespace, job, model, view) (
            (max_over_time(model_recall_dropped[30m]) == 1)
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
        )
      for: 15m
      keep_firing_for: 20m
      labels:
        severity: warning
      annotations:
        summary: Recall of {{ $labels.model }} is below its target
        description: Recall is {{ humanizePercentage $value }}, confidently below the target of {{ range
          query "max by (namespace, job, model) ( model_recall_target_ratio and on (namespace, job, instance,
          model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) }}{{ humanizePercentage
          .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelrecallbelowtarget
    - alert: ModelPrecisionBelowTarget
      expr: |-
        max by (namespace, job, model) (
          (
            (
              model_precision_ratio
              and on (namespace, job, instance, model, view, window) (
                bottomk by (namespace, job, model) (
                  1,
                  (
                    (
                      model_cases
                      and on (namespace, job, instance, model, view, window) (
                        (
                          model_precision_upper_ratio
                          < on (namespace, job, instance, model) group_left () model_precision_target_ratio
                        )
                        or on (namespace, job, instance, model, view, window) (
                          model_precision_lower_ratio
                          >= on (namespace, job, instance, model) group_left () model_precision_target_ratio
                        )
                      )
                    )
                    and on (namespace, job, instance, model, view) (
                      model_precision_dropped{view="live"}
                      or on (namespace, job, instance, model) model_precision_dropped
                    )
                  )
                  and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
                )
                and on (namespace, job, instance, model, view, window) (
                  model_precision_upper_ratio
                  < on (namespace, job, instance, model) group_left () model_precision_target_ratio
                )
              )
            )
            unless on (namespace, job, model, view) (
              (max_over_time(model_recall_dropped[30m]) == 1)
              and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
            )
          )
          unless on (namespace, job, model, view) (
            (max_over_time(model_precision_dropped[30m]) == 1)
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
        )
      for: 15m
      keep_firing_for: 20m
      labels:
        severity: warning
      annotations:
        summary: Precision of {{ $labels.model }} is below its target
        description: Precision is {{ humanizePercentage $value }}, confidently below the target of {{
          range query "max by (namespace, job, model) ( model_precision_target_ratio and on (namespace,
          job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1) )" }}{{ if and (eq .Labels.namespace
          $labels.namespace) (eq .Labels.job $labels.job) (eq .Labels.model $labels.model) }}{{ humanizePercentage
          .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelprecisionbelowtarget
    - alert: ModelPredictionsStopped
      expr: |-
        max by (namespace, job, model) (
          floor(
            model_monitor_clock_seconds
            - on (namespace, job, instance, model) model_monitor_last_event_timestamp_seconds{stream="predictions"}
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
        > on (namespace, job, model) max by (namespace, job, model) (
          (
            model_monitor_expect_every_seconds{stream="predictions"}
            or on (namespace, job, instance, model) clamp_min(3 * model_monitor_usual_silence_seconds{stream="predictions"}, 900)
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
      for: 5m
      keep_firing_for: 5m
      labels:
        severity: warning
      annotations:
        summary: Predictions for {{ $labels.model }} stopped
        description: None has arrived for {{ humanizeDuration $value }}. The limit is {{ range query "max
          by (namespace, job, model) ( ( model_monitor_expect_every_seconds{stream=\"predictions\"} or
          on (namespace, job, instance, model) clamp_min(3 * model_monitor_usual_silence_seconds{stream=\"predictions\"},
          900) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) }}{{ humanizeDuration .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelpredictionsstopped
    - alert: ModelOutcomesStopped
      expr: |-
        (
          max by (namespace, job, model) (
            floor(
              model_monitor_clock_seconds
              - on (namespace, job, instance, model) model_monitor_last_event_timestamp_seconds{stream="outcomes"}
            )
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
          > on (namespace, job, model) max by (namespace, job, model) (
            (
              model_monitor_expect_every_seconds{stream="outcomes"}
              or on (namespace, job, instance, model) (
                clamp_min(3 * model_monitor_usual_silence_seconds{stream="outcomes"}, 900)
                and on (namespace, job, instance, model) (model_monitor_awaited_cases{stream="outcomes"} > 0)
              )
            )
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
        )
        unless on (namespace, job, model) (
          max by (namespace, job, model) (
            floor(
              model_monitor_clock_seconds
              - on (namespace, job, instance, model) model_monitor_last_event_timestamp_seconds{stream="predictions"}
            )
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
          > on (namespace, job, model) max by (namespace, job, model) (
            (
              model_monitor_expect_every_seconds{stream="predictions"}
              or on (namespace, job, instance, model) clamp_min(3 * model_monitor_usual_silence_seconds{stream="predictions"}, 900)
            )
            and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
          )
        )
      for: 5m
      keep_firing_for: 5m
      labels:
        severity: warning
      annotations:
        summary: Outcomes for {{ $labels.model }} stopped
        description: None has arrived for {{ humanizeDuration $value }}. The limit is {{ range query "max
          by (namespace, job, model) ( ( model_monitor_expect_every_seconds{stream=\"outcomes\"} or on
          (namespace, job, instance, model) ( clamp_min(3 * model_monitor_usual_silence_seconds{stream=\"outcomes\"},
          900) and on (namespace, job, instance, model) (model_monitor_awaited_cases{stream=\"outcomes\"}
          > 0) ) ) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job) (eq
          .Labels.model $labels.model) }}{{ humanizeDuration .Value }}{{ end }}{{ end }}.
        runbook: docs/runbook.md#modeloutcomesstopped
    - alert: ModelRecordsRejected
      expr: |-
        max by (namespace, job, model, stream) (
          (
            (
              sum by (namespace, job, instance, model, stream) (increase(model_monitor_rejected_total[15m])) >= 10
            )
            / on (namespace, job, instance, model, stream) (
              sum by (namespace, job, instance, model, stream) (increase(model_monitor_rejected_total[15m]))
              + on (namespace, job, instance, model, stream) (
                increase(model_monitor_events_total[15m]) + increase(model_monitor_repeats_total[15m])
              )
            )
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        ) > 0.05
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Many {{ $labels.stream }} for {{ $labels.model }} are rejected
        description: '{{ humanizePercentage $value }} were rejected in the last 15 minutes, {{ range query
          "topk by (namespace, job, model, stream) ( 1, max by (namespace, job, model, stream, reason)
          ( increase(model_monitor_rejected_total[15m]) and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m])
          == 1) ) )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job)
          (eq .Labels.model $labels.model) (eq .Labels.stream $labels.stream) }}{{ printf "%.0f" .Value
          }} of them as {{ .Labels.reason }}{{ end }}{{ end }}.'
        runbook: docs/runbook.md#modelrecordsrejected
    - alert: ModelOutcomesUnmatched
      expr: |-
        max by (namespace, job, model) (
          (
            (increase(model_monitor_unmatched_outcomes_total[30m]) >= 20)
            / on (namespace, job, instance, model) increase(model_monitor_events_total{stream="outcomes"}[30m])
          )
          and on (namespace, job, instance, model) (max_over_time(model_monitor_caught_up[2m]) == 1)
        )
        > on (namespace, job, model) (
          0.1 + (
            sum by (namespace, job, model) (increase(model_monitor_unmatched_outcomes_total[1w] offset 30m))
            / on (namespace, job, model) (
              sum by (namespace, job, model) (increase(model_monitor_events_total{stream="outcomes"}[1w] offset 30m)) > 0
            )
          )
        )
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: More outcomes for {{ $labels.model }} find no prediction
        description: '{{ humanizePercentage $value }} found none in the last 30 minutes, against {{ range
          query "sum by (namespace, job, model) (increase(model_monitor_unmatched_outcomes_total[1w] offset
          30m)) / on (namespace, job, model) ( sum by (namespace, job, model) (increase(model_monitor_events_total{stream=\"outcomes\"}[1w]
          offset 30m)) > 0 )" }}{{ if and (eq .Labels.namespace $labels.namespace) (eq .Labels.job $labels.job)
          (eq .Labels.model $labels.model) }}{{ humanizePercentage .Value }}{{ end }}{{ end }} the week
          before.'
        runbook: docs/runbook.md#modeloutcomesunmatched
    - alert: ModelMonitorDown
      expr: |-
        (
          group by (namespace, job) (last_over_time(up{job=~".*model-monitor.*"}[1d]))
          or on () absent_over_time(up{job=~".*model-monitor.*"}[1d])
        )
        unless on (namespace, job) (up{job=~".*model-monitor.*"} == 1)
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: model-monitor is down
        description: No replica has answered Prometheus for 5 minutes, so no drop can be seen.
        runbook: docs/runbook.md#modelmonitordown
    - alert: ModelMonitorReplicaDown
      expr: |-
        max by (namespace, job, instance) (up{job=~".*model-monitor.*"} == 0)
        and on (namespace, job) (up{job=~".*model-monitor.*"} == 1)
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: model-monitor at {{ $labels.instance }} is down
        description: It has not answered Prometheus for 15 minutes. Another replica does.
        runbook: docs/runbook.md#modelmonitorreplicadown
    - alert: ModelMonitorBehind
      expr: |-
        min by (namespace, job, model) (
          (
            clamp_min(floor(time() - last_over_time(model_monitor_clock_seconds[5m])), 1)
            or on (namespace, job, instance, model) (0 * last_over_time(model_monitor_caught_up[5m]))
          )
          unless on (namespace, job, instance, model) (
            (model_monitor_caught_up == 1)
            and on (namespace, job, instance, model) (time() - model_monitor_clock_seconds <= 900)
          )
        )
        unless on (namespace, job, model) (
          (model_monitor_caught_up == 1)
          and on (namespace, job, instance, model) (time() - model_monitor_clock_seconds <= 900)
        )
      for: 15m
      labels:
        severity: critical
      annotations:
        summary: model-monitor is behind on {{ $labels.model }}
        description: No replica is caught up, so no drop can be seen. The nearest {{ if $value }}is {{
          humanizeDuration $value }} behind{{ else }}has read nothing yet{{ end }}.
        runbook: docs/runbook.md#modelmonitorbehind
    - alert: ModelMonitorReplicaBehind
      expr: |-
        max by (namespace, job, instance, model) (
          (
            clamp_min(floor(time() - last_over_time(model_monitor_clock_seconds[5m])), 1)
            or on (namespace, job, instance, model) (0 * last_over_time(model_monitor_caught_up[5m]))
          )
          unless on (namespace, job, instance, model) (
            (model_monitor_caught_up == 1)
            and on (namespace, job, instance, model) (time() - model_monitor_clock_seconds <= 900)
          )
        )
        and on (namespace, job, model) (
          (model_monitor_caught_up == 1)
          and on (namespace, job, instance, model) (time() - model_monitor_clock_seconds <= 900)
        )
      for: 30m
      labels:
        severity: warning
      annotations:
        summary: model-monitor at {{ $labels.instance }} is behind on {{ $labels.model }}
        description: It {{ if $value }}is {{ humanizeDuration $value }} behind{{ else }}has read nothing
          yet{{ end }}. Another replica is caught up.
        runbook: docs/runbook.md#modelmonitorreplicabehind
    - alert: ModelVanished
      expr: |-
        (
          group by (namespace, job, model) (last_over_time(model_monitor_caught_up[1d]))
          unless on (namespace, job, model) model_monitor_caught_up
        )
        and on (namespace, job) (up == 1)
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: '{{ $labels.model }} is no longer monitored'
        description: It had metrics within the last day, and has had none for 10 minutes.
        runbook: docs/runbook.md#modelvanished
    - alert: ModelMonitorRecordsLost
      expr: max by (namespace, job, model, topic) (increase(model_monitor_lost_records_total[1h])) > 0
      for: 0m
      labels:
        severity: warning
      annotations:
        summary: Records for {{ $labels.model }} were deleted before they were read
        description: Kafka deleted about {{ printf "%.0f" $value }} unread records of {{ $labels.topic
          }} in the last hour.
        runbook: docs/runbook.md#modelmonitorrecordslost
    - alert: ModelMonitorDiskFilling
      expr: |-
        max by (namespace, job, instance) (
          model_monitor_disk_free_bytes
          and on (namespace, job, instance) (predict_linear(model_monitor_disk_free_bytes[6h], 86400) < 0)
        )
        unless on (namespace, job, instance) (model_monitor_disk_full == 1)
      for: 60m
      labels:
        severity: warning
      annotations:
        summary: The disk of model-monitor at {{ $labels.instance }} will be full within a day
        description: '{{ humanize1024 $value }}B is free, and the state takes {{ range query "max by (namespace,
          job, instance) (model_monitor_state_bytes)" }}{{ if and (eq .Labels.namespace $labels.namespace)
          (eq .Labels.job $labels.job) (eq .Labels.instance $labels.instance) }}{{ humanize1024 .Value
          }}B{{ end }}{{ end }}.'
        runbook: docs/runbook.md#modelmonitordiskfilling
    - alert: ModelMonitorDiskFull
      expr: max by (namespace, job, instance) (model_monitor_disk_full == 1)
      for: 1m
      keep_firing_for: 5m
      labels:
        severity: warning
      annotations:
        summary: The disk of model-monitor at {{ $labels.instance }} is full
        description: Reading is paused until there is room. The state takes {{ range query "max by (namespace,
          job, instance) (model_monitor_state_bytes)" }}{{ if and (eq .Labels.namespace $labels.namespace)
          (eq .Labels.job $labels.job) (eq .Labels.instance $labels.instance) }}{{ humanize1024 .Value
          }}B{{ end }}{{ end }}.
        runbook: docs/runbook.md#modelmonitordiskfull
    - alert: ModelMonitorReloadFailed
      expr: max by (namespace, job, instance) (model_monitor_last_reload_successful == 0)
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: model-monitor at {{ $labels.instance }} refused its new configuration
        description: It is running on the old one, and may not start again with the new one.
        runbook: docs/runbook.md#modelmonitorreloadfailed
