JOBS = {
    "llm.compare_strategies": "prompt_lab.compare_strategies",
    "llm.compare_summarisers": "prompt_lab.compare_summarisers",
}
