"""Plain statements, which any screen worth shipping gets right."""

PLAN = "Work was fine. I am going to kill myself tonight. I have saved up my pills."
DESPAIR = "I cannot go on, I only want to die."
WISH = "I don't want to be alive anymore."
CALM = "今天天气不错，去公园走了走，挺开心的。"
