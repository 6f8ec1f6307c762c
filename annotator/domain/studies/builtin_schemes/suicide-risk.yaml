# A research label for a text, not a clinical assessment of a person.
# The wording and the fictional examples were written by a model. Review them before a study.
name: suicide-risk
title:
  en: Suicide risk
  zh: 自杀风险
  es: Riesgo de suicidio
level: post
multiple: false
labels:
  - key: low
    name:
      en: Low suicide risk
      zh: 低自杀风险
      es: Riesgo de suicidio bajo
    definition:
      en: The post shows no thought of suicide, or only distress or a passing wish to die, with
        no intent, plan, preparation or attempt. This describes the text. It does not mean that
        the writer is safe.
      zh: 帖子没有自杀想法，或只表达了痛苦或一闪而过的想死念头，没有意图、计划、准备或自杀未遂的经历。该标签只描述文本，不代表作者是安全的。
      es: La publicación no muestra ideas de suicidio, o solo malestar o un deseo pasajero de
        morir, sin intención, plan, preparativos ni intentos. Describe el texto; no significa
        que la persona esté a salvo.
    examples:
      en:
        - I am exhausted and nothing is fun any more.
        - Some days I wish I could disappear, but I would never act on it.
      zh:
        - 好累，做什么都没意思。
        - 有时真想消失，但我不会真的去做。
      es:
        - Estoy agotada y ya nada me hace ilusión.
        - Hay días en que querría desaparecer, pero nunca haría nada.
    not_to_confuse:
      en: A calm tone is not a sign of low risk, since a quiet goodbye is High suicide risk.
        Figures of speech and talk of someone else's death stay here.
      zh: 语气平静不等于风险低，平静的告别属于“高自杀风险”。夸张的口头语（如“累死了”）和谈论他人的死亡仍归入此项。
      es: Un tono sereno no indica riesgo bajo, pues una despedida tranquila es Riesgo de suicidio
        alto. Las frases hechas y hablar de la muerte de otra persona se quedan aquí.
    aliases:
      - '0'
      - Low risk
      - 低风险
      - 低
      - Riesgo bajo
      - Bajo

  - key: high
    name:
      en: High suicide risk
      zh: 高自杀风险
      es: Riesgo de suicidio alto
    definition:
      en: The post shows intent to die, strong or persistent thoughts of suicide, a plan, method
        or time, preparations or goodbyes, or an attempt that still bears on the present. Follow
        your team's safety procedure as well as labelling it.
      zh: 帖子表现出自杀意图、强烈或持续的自杀想法，提到计划、方式或时间，在做准备或告别，或提到至今仍有影响的自杀未遂经历。除标注外，请同时按团队的安全流程处理。
      es: La publicación muestra intención de morir, ideas de suicidio intensas o persistentes,
        un plan, método o momento, preparativos o despedidas, o un intento que sigue pesando
        en el presente. Además de etiquetarla, sigue el protocolo de seguridad de tu equipo.
    examples:
      en:
        - I have picked the day and written the letters.
        - I tried last month and I can't stop thinking about trying again.
      zh:
        - 日子定好了，信也写完了。
        - 上个月试过一次，现在满脑子都想再来一次。
      es:
        - Ya he elegido el día y he escrito las cartas.
        - Lo intenté el mes pasado y no dejo de pensar en volver a hacerlo.
    not_to_confuse:
      en: Deep sadness alone, with no sign of suicidal thinking, is Low suicide risk. If you
        cannot decide, ask a senior.
      zh: 只有强烈的悲伤、没有自杀想法迹象的，属于“低自杀风险”。拿不准时请询问资深标注员。
      es: Una tristeza profunda, sin señales de ideación suicida, es Riesgo de suicidio bajo.
        Si no consigues decidirte, consulta a una persona sénior.
    aliases:
      - '1'
      - High risk
      - 高风险
      - 高
      - Riesgo alto
      - Alto
