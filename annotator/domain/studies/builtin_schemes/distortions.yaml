# Burns's cognitive distortions, in the order of the SocialCD-3k columns.
# The wording and the fictional examples were written by a model. Review them before a study.
name: distortions
title:
  en: Cognitive distortions
  zh: 认知歪曲
  es: Distorsiones cognitivas
level: post
multiple: true
labels:
  - key: all_or_nothing
    name:
      en: All-or-nothing thinking
      zh: 非此即彼
      es: Pensamiento de todo o nada
    definition:
      en: Judging in two extremes with nothing in between, so that anything short of perfect
        counts as complete failure.
      zh: 只用两个极端来评判事物，没有中间地带；只要不完美，就等于彻底失败。
      es: Juzgar en dos extremos, sin término medio, de modo que todo lo que no es perfecto
        cuenta como un fracaso total.
    examples:
      en:
        - If I don't come first, the whole year was wasted.
        - Either they love me completely or they don't care at all.
      zh:
        - 考不了第一，这一年就全白费了。
        - 要么全心全意爱我，要么就是根本不在乎。
      es:
        - Si no saco la mejor nota, habré tirado el año.
        - O me quieren del todo o no les importo nada.
    not_to_confuse:
      en: Overgeneralization spreads one case over many. Here, a scale has only two values.
      zh: “以偏概全”是把个例推广到所有情况；这里是评判标准只剩两个极端。
      es: La Sobregeneralización extiende un caso a muchos. Aquí la escala solo tiene dos valores.
    aliases:
      - All-or-nothing
      - All or nothing
      - All or nothing thinking
      - Black-and-white thinking
      - 非黑即白
      - Todo o nada
      - Pensamiento dicotómico

  - key: overgeneralization
    name:
      en: Overgeneralization
      zh: 以偏概全
      es: Sobregeneralización
    definition:
      en: Taking one or a few bad experiences as a rule that holds every time, everywhere or
        for everyone. Words like "always" and "never" are a clue, but not enough alone.
      zh: 把一次或几次不好的经历当成普遍规律，认为每次、处处、人人都是如此。“总是”“从来”等词是线索，但不能只凭用词判断。
      es: Tomar una o unas pocas malas experiencias como una regla que se cumple siempre, en
        todas partes o con todo el mundo. Palabras como «siempre» y «nunca» son una pista, pero
        no bastan.
    examples:
      en:
        - One more rejection. Things always go wrong for me.
        - He lied, like everybody does.
      zh:
        - 又被拒了，我做什么都不顺。
        - 他骗了我，人都是这样。
      es:
        - Otro rechazo, a mí siempre me sale todo mal.
        - Me mintió, como hace todo el mundo.
    not_to_confuse:
      en: '"I always fail" is a rule about events. "I am a failure" is Labeling.'
      zh: “我总是失败”是对事情的概括；“我是个失败者”属于“乱贴标签”。
      es: «Siempre fracaso» es una regla sobre lo que pasa. «Soy un fracaso» es Etiquetado.
    aliases:
      - Over-generalization
      - Overgeneralisation
      - Over-generalisation
      - Overgeneralizing
      - 过度概括
      - Generalización excesiva

  - key: mental_filter
    name:
      en: Mental filter
      zh: 心理过滤
      es: Filtro mental
    definition:
      en: Dwelling on a bad detail until it colours the whole experience and the rest goes unnoticed.
      zh: 只盯着某个负面细节反复琢磨，看不到其他方面，以至于整件事都显得灰暗。
      es: Fijarse en un detalle negativo hasta que tiñe toda la experiencia y lo demás pasa
        inadvertido.
    examples:
      en:
        - All I remember of the talk is the word I got wrong.
        - That one remark ruined the whole trip.
      zh:
        - 整场汇报，我只记得自己说错的那个词。
        - 就那一句话，整趟旅行都毁了。
      es:
        - De toda la charla solo recuerdo la palabra que dije mal.
        - Ese único comentario me arruinó todo el viaje.
    not_to_confuse:
      en: Here the good is overlooked. In Disqualifying the positive it is noticed and then
        explained away.
      zh: 这里是看不到好的一面；“否定正面思考”是看到了却说它不算数。
      es: Aquí lo bueno se pasa por alto. En Descalificar lo positivo se ve, pero se le niega
        valor.
    aliases:
      - Mental filtering
      - Selective abstraction
      - Abstracción selectiva

  - key: disqualifying_positive
    name:
      en: Disqualifying the positive
      zh: 否定正面思考
      es: Descalificar lo positivo
    definition:
      en: Insisting that a success, a kindness or a good moment does not count, so that the
        negative view stays intact.
      zh: 坚持认为成绩、善意或美好的经历都不算数，从而维持原有的消极看法。
      es: Insistir en que un logro, un gesto amable o un buen momento no cuentan, de forma que
        la visión negativa queda intacta.
    examples:
      en:
        - I only passed because the paper was easy.
        - She praised it, but that was just politeness.
      zh:
        - 能考过只是因为题简单。
        - 她是夸了我，不过是客气罢了。
      es:
        - Solo aprobé porque el examen era fácil.
        - Me felicitó, pero fue por compromiso.
    not_to_confuse:
      en: Something good must be mentioned or clearly meant. If it is never noticed, consider
        Mental filter.
      zh: 文中须提到或明显指向某件好事。如果作者根本没注意到好的一面，考虑“心理过滤”。
      es: Tiene que mencionarse o darse a entender algo bueno. Si ni siquiera se percibe, considera
        Filtro mental.
    aliases:
      - Discounting the positive
      - 否定正面
      - Descalificación de lo positivo

  - key: mind_reading
    name:
      en: Mind reading
      zh: 读心术
      es: Lectura del pensamiento
    definition:
      en: Being sure that others think badly of one, or mean harm, without their having said
        or shown it.
      zh: 别人并没有这样说或这样表示，却认定对方看不起自己或怀有恶意。
      es: Estar seguro de que los demás piensan mal de uno o tienen mala intención, sin que
        lo hayan dicho ni demostrado.
    examples:
      en:
        - She hasn't replied, so she must be sick of me.
        - I can tell they all think I am faking it.
      zh:
        - 她没回消息，肯定是烦我了。
        - 他们心里一定都觉得我是装的。
      es:
        - No me ha contestado, seguro que está harta de mí.
        - Sé que todos piensan que lo estoy fingiendo.
    not_to_confuse:
      en: Reporting what someone really said is no distortion. A guess about what will happen
        is Fortune telling.
      zh: 转述别人确实说过的话不算歪曲。对未来的断言属于“先知错误”。
      es: Contar lo que alguien dijo de verdad no es una distorsión. Suponer lo que va a pasar
        es Adivinación del futuro.
    aliases:
      - Mind-reading
      - Lectura de mente

  - key: fortune_telling
    name:
      en: Fortune telling
      zh: 先知错误
      es: Adivinación del futuro
    definition:
      en: Predicting that things will turn out badly, and treating the prediction as settled
        fact.
      zh: 预言事情会变糟，并把这种预言当成已经注定的事实。
      es: Predecir que las cosas saldrán mal y tratar la predicción como un hecho seguro.
    examples:
      en:
        - I know I will never get better.
        - No point applying, they will turn me down.
      zh:
        - 我知道我这病永远好不了。
        - 投了也没用，肯定会被拒。
      es:
        - Sé que nunca voy a mejorar.
        - Para qué presentarme, si me van a rechazar.
    not_to_confuse:
      en: A worry that leaves the outcome open is no distortion. Overstating how bad an outcome
        would be is Magnification.
      zh: 只是担心、并未断定结果的不算歪曲。夸大后果的严重程度属于“放大”。
      es: Una preocupación que deja abierto el desenlace no es una distorsión. Exagerar lo grave
        que sería es Magnificación.
    aliases:
      - Fortune-telling
      - The fortune teller error
      - Fortune teller error
      - Error del adivino

  - key: magnification
    name:
      en: Magnification
      zh: 放大
      es: Magnificación
    definition:
      en: Making a mistake, flaw or setback far larger than it is, up to a catastrophe.
      zh: 把失误、缺点或挫折看得远比实际严重，甚至当成灭顶之灾。
      es: Dar a un error, un defecto o un contratiempo mucha más importancia de la que tiene,
        hasta convertirlo en una catástrofe.
    examples:
      en:
        - I sent the wrong file, my career is over.
        - Being late today was the worst thing that could have happened.
      zh:
        - 发错了一个文件，我的前途全完了。
        - 今天迟到了，天都塌了。
      es:
        - Envié el archivo equivocado, se acabó mi carrera.
        - Llegar tarde hoy es lo peor que me podía pasar.
    not_to_confuse:
      en: A strong reaction to something truly grave is no distortion. Look for a gap between
        the event and the weight it is given.
      zh: 对确实严重的事反应强烈不算歪曲。要看事件本身与作者赋予它的分量是否悬殊。
      es: Una reacción intensa ante algo realmente grave no es una distorsión. Busca la desproporción
        entre el hecho y el peso que se le da.
    aliases:
      - Catastrophizing
      - Catastrophising
      - 夸大
      - 灾难化
      - Catastrofismo

  - key: emotional_reasoning
    name:
      en: Emotional reasoning
      zh: 情绪化推理
      es: Razonamiento emocional
    definition:
      en: Taking a feeling as proof of how things are. Because it feels true, it must be true.
      zh: 把感受当作事实的证据：我有这种感觉，所以事实一定如此。
      es: Tomar un sentimiento como prueba de cómo son las cosas. Si lo siento así, tiene que
        ser verdad.
    examples:
      en:
        - I feel so guilty that I must have done something wrong.
        - It feels hopeless, so there is no way out.
      zh:
        - 我这么内疚，一定是我做错了什么。
        - 我觉得好绝望，看来真的没有出路了。
      es:
        - Me siento tan culpable que algo malo habré hecho.
        - Si me siento sin esperanza, es que no hay salida.
    not_to_confuse:
      en: Naming a feeling, such as "I feel awful", is not enough. A conclusion has to be drawn
        from it.
      zh: 只是说出感受（如“我好难受”）还不够，必须由感受推出某个结论。
      es: No basta con nombrar un sentimiento, como «me siento fatal». Hay que sacar de él una
        conclusión.
    aliases:
      - 情绪推理

  - key: should_statements
    name:
      en: Should statements
      zh: 应该句式
      es: Afirmaciones de «debería»
    definition:
      en: Holding oneself, others or the world to a rigid rule about what should or must be,
        with guilt or resentment when it is broken.
      zh: 用僵化的“应该”“必须”来要求自己、他人或世界，一旦达不到就自责或怨恨。
      es: Exigirse a uno mismo, a los demás o al mundo una regla rígida sobre lo que debería
        o tiene que ser, con culpa o resentimiento cuando no se cumple.
    examples:
      en:
        - At my age I should have everything sorted out.
        - A good daughter must never complain.
      zh:
        - 到了这个年纪，我就应该什么都处理好。
        - 做女儿的就不该有半句怨言。
      es:
        - A mi edad ya debería tenerlo todo resuelto.
        - Una buena hija no debe quejarse nunca.
    not_to_confuse:
      en: An everyday plan or guess, such as "I should go to bed", is not a rigid rule.
      zh: 日常的打算或推测（如“我该睡了”“应该快到了”）不是僵化的要求。
      es: Un plan o una suposición corrientes, como «debería acostarme», no son una regla rígida.
    aliases:
      - 应该式
      - Should statement
      - Shoulds
      - Deberías
      - Los debería

  - key: labeling
    name:
      en: Labeling
      zh: 乱贴标签
      es: Etiquetado
    definition:
      en: Summing up oneself or someone else with a fixed, demeaning name, in place of describing
        what they did.
      zh: 不描述具体行为，而是用一个固定的贬义标签给自己或他人整个人下定论。
      es: Resumir a uno mismo o a otra persona con un calificativo fijo y despectivo, en lugar
        de describir lo que hizo.
    examples:
      en:
        - I am a useless waste of space.
        - I'm just a burden.
      zh:
        - 我就是个废物。
        - 我只是个累赘。
      es:
        - Soy un inútil.
        - No soy más que una carga.
    not_to_confuse:
      en: A diagnosis, or an insult quoted from someone else, is not Labeling unless the writer
        takes it as their own verdict.
      zh: 医学诊断或转述别人的辱骂不算，除非作者自己也以此给自己下定论。
      es: Un diagnóstico o un insulto ajeno que se cita no son Etiquetado, salvo que la persona
        los haga suyos como veredicto.
    aliases:
      - Labelling
      - Labeling and mislabeling
      - Labelling and mislabelling
      - 贴标签
      - Etiquetación

  - key: blaming_self
    name:
      en: Blaming oneself
      zh: 罪责归己
      es: Culparse a uno mismo
    definition:
      en: Taking the whole fault for something that had many causes or was beyond one's control.
      zh: 事情有多方面原因，或并非自己所能控制，却把责任全部揽到自己身上。
      es: Cargar con toda la culpa de algo que tuvo muchas causas o que no dependía de uno.
    examples:
      en:
        - My parents' divorce was all my fault.
        - If I were different, Mum would not have fallen ill.
      zh:
        - 爸妈离婚全都是我的错。
        - 要不是因为我，妈妈也不会生病。
      es:
        - El divorcio de mis padres fue todo culpa mía.
        - Si yo fuera de otra manera, mi madre no habría enfermado.
    not_to_confuse:
      en: Regret for a real mistake is no distortion. Calling oneself names, with no outcome
        blamed, is Labeling.
      zh: 为确实犯下的错感到后悔不算歪曲。只是贬低自己、没有为某个结果揽责的，属于“乱贴标签”。
      es: Lamentar un error real no es una distorsión. Insultarse sin atribuirse ningún resultado
        es Etiquetado.
    aliases:
      - Blaming self
      - Self-blame
      - Personalization
      - Personalisation
      - Personalización

  - key: blaming_others
    name:
      en: Blaming others
      zh: 罪责归他
      es: Culpar a los demás
    definition:
      en: Holding others wholly responsible for one's troubles or feelings, and leaving out
        every other cause.
      zh: 把自己的困境或情绪完全归咎于他人，不考虑其他任何原因。
      es: Hacer a otros totalmente responsables de los propios problemas o sentimientos, dejando
        fuera cualquier otra causa.
    examples:
      en:
        - Everything wrong in my life is because of him.
        - I only failed because my roommates are so annoying.
      zh:
        - 我的人生变成这样全怪他。
        - 我没考好都是室友害的。
      es:
        - Todo lo malo de mi vida es por su culpa.
        - Si suspendí fue solo por culpa de mis compañeros de piso.
    not_to_confuse:
      en: Holding someone responsible for harm that they really did, such as abuse, is no distortion.
      zh: 指出他人应对其确实造成的伤害（如虐待）负责，不算歪曲。
      es: Responsabilizar a alguien de un daño que de verdad causó, como un maltrato, no es
        una distorsión.
    aliases:
      - Other-blame
      - Culpar a otros
