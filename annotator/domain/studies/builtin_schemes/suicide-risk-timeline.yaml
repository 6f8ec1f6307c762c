# A research label for a series of texts, not a clinical assessment of a person.
# The wording and the fictional examples were written by a model. Review them before a study.
name: suicide-risk-timeline
title:
  en: Suicide risk over time
  zh: 自杀风险（时间线）
  es: Riesgo de suicidio en el tiempo
level: timeline
multiple: false
labels:
  - key: low
    name: {en: Low suicide risk, zh: 低自杀风险, es: Riesgo de suicidio bajo}
    definition:
      en: No message shows the writer's own thoughts of suicide, preparations or attempts. This
        describes the messages. It does not mean that the writer is safe.
      zh: 所有消息都没有显示作者本人的自杀想法、准备或尝试。该标签只描述消息，不代表作者是安全的。
      es: Ningún mensaje muestra ideas, preparativos o intentos de suicidio de quien escribe.
        Describe los mensajes; no significa que la persona esté a salvo.
    examples:
      en: [Please call someone tonight. You matter to a lot of people.]
      zh: [今晚一定找个人说说话，很多人在乎你。]
      es: [Llama a alguien esta noche. Le importas a mucha gente.]
    not_to_confuse:
      en: Someone who comforts others may use the same words as someone at risk. Ask whose thoughts they are.
      zh: 安慰别人的人可能用到和有风险的人相同的词。请分清说的是谁的想法。
      es: Quien consuela a otros puede usar las mismas palabras que quien está en riesgo. Fíjate en de quién son las ideas.
    aliases: ['0', control, none, 低风险, Bajo]
  - key: high
    name: {en: High suicide risk, zh: 高自杀风险, es: Riesgo de suicidio alto}
    definition:
      en: At least one message shows the writer's own thoughts of suicide, preparations or an
        attempt. Mark the first message at which you could tell.
      zh: 至少有一条消息显示作者本人有自杀想法、准备或尝试。请标出最早能作出判断的那条消息。
      es: Al menos un mensaje muestra ideas, preparativos o un intento de suicidio de quien
        escribe. Marca el primer mensaje en el que se podía saber.
    examples:
      en: [I have been there myself, and the thoughts are back this month.]
      zh: [我自己也经历过，这个月那些念头又回来了。]
      es: [Yo también he pasado por eso, y este mes han vuelto las ideas.]
    not_to_confuse:
      en: Lasting sadness with no sign of suicidal thinking is Low suicide risk.
      zh: 长期悲伤但没有自杀想法迹象的，属于“低自杀风险”。
      es: Una tristeza duradera sin señales de ideación suicida es Riesgo de suicidio bajo.
    aliases: ['1', 高风险, Alto]
