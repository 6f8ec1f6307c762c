# A research label for a series of texts, not a diagnosis.
# The wording and the fictional examples were written by a model. Review them before a study.
name: depression
title:
  en: Signs of depression over time
  zh: 抑郁迹象（时间线）
  es: Señales de depresión en el tiempo
level: timeline
multiple: false
labels:
  - key: control
    name: {en: No signs of depression, zh: 无抑郁迹象, es: Sin señales de depresión}
    definition:
      en: The messages show no lasting low mood or loss of interest in the writer.
      zh: 消息没有显示作者有持续的情绪低落或兴趣减退。
      es: Los mensajes no muestran un ánimo bajo ni una pérdida de interés duraderos en quien escribe.
    examples:
      en: ["Awful Monday, but football tonight should fix it."]
      zh: [周一真糟，不过晚上踢场球就好了。]
      es: ["Qué lunes tan malo, pero el partido de esta noche lo arregla."]
    not_to_confuse:
      en: One bad day, or talk of someone else's depression, stays here.
      zh: 偶尔一天不顺，或谈论别人的抑郁，仍归入此项。
      es: Un mal día, o hablar de la depresión de otra persona, se queda aquí.
    aliases: ['0', none, 对照]
  - key: depressed
    name: {en: Signs of depression, zh: 有抑郁迹象, es: Señales de depresión}
    definition:
      en: The writer describes lasting low mood, loss of interest or worthlessness, or a present
        diagnosis. Mark the first message at which you could tell.
      zh: 作者描述了持续的情绪低落、兴趣减退或无价值感，或提到目前的诊断。请标出最早能作出判断的那条消息。
      es: Quien escribe describe ánimo bajo, pérdida de interés o inutilidad duraderos, o un
        diagnóstico actual. Marca el primer mensaje en el que se podía saber.
    examples:
      en: [Two months now and I still cannot get out of bed or enjoy anything.]
      zh: [两个月了，还是起不了床，以前喜欢的事也不想碰。]
      es: [Van dos meses y sigo sin poder levantarme ni disfrutar de nada.]
    not_to_confuse:
      en: Recent grief that eases from message to message is not enough by itself.
      zh: 近期的哀伤如果在后续消息中逐渐缓解，单凭这一点不足以判断。
      es: Un duelo reciente que se alivia de un mensaje a otro no basta por sí solo.
    aliases: ['1', depression, suffer, 抑郁, depresión]
