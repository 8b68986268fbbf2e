# lm-eval run --include_path examples/recipes/lm_eval --tasks hanoi --apply_chat_template --model ...
task: hanoi
custom_dataset: !function hanoi_task.load
test_split: test
output_type: generate_until
doc_to_text: prompt
doc_to_target: answer
process_results: !function hanoi_task.judge
generation_kwargs:
  until: []
  max_gen_toks: 4096
metric_list:
  - { metric: solved, aggregation: mean, higher_is_better: true }
  - { metric: score, aggregation: mean, higher_is_better: true }
metadata:
  version: 1
  disks: 3..6
  count: 25
