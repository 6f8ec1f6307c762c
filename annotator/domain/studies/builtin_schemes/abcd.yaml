# Ellis's ABCD model, with Burns's cognitive distortions as the kinds of belief.
# The wording and the fictional examples were written by a model. Review them before a study.
name: abcd
title:
  en: Cognitive pathway (ABCD)
  zh: 认知路径（ABCD）
  es: Ruta cognitiva (ABCD)
level: sentence
multiple: true
labels:
  - key: a
    name:
      en: Activating event
      zh: 触发性事件
      es: Acontecimiento activador
    definition:
      en: Something that happened, or a situation the writer is living through, that sets off
        their thoughts and feelings. It can be recent or long past. Label what is reported as
        fact, whether or not you believe it.
      zh: 引发作者想法和情绪的事件或处境，可以是刚发生的，也可以是很久以前的。只要作者把它当作事实来陈述就标注，不必判断真假。
      es: Algo que ha ocurrido, o una situación que la persona está viviendo, y que desencadena
        sus pensamientos y emociones. Puede ser reciente o lejano. Etiqueta lo que se cuenta
        como un hecho, lo creas o no.
    examples:
      en:
        - They let me go on Friday.
        - My parents have been fighting all week.
      zh:
        - 周五我被公司辞退了。
        - 爸妈这一周天天吵架。
      es:
        - El viernes me despidieron.
        - Mis padres llevan toda la semana discutiendo.
    not_to_confuse:
      en: What the writer makes of the event is a Belief; what they then feel or do is a Consequence.
        A sentence that holds both an event and its interpretation takes both labels.
      zh: 作者对事件的解读属于“认知歪曲”，随之产生的感受或行为属于“情绪反应”。一句话里既有事件又有解读时，两个都标。
      es: Lo que la persona concluye del hecho es una Creencia; lo que después siente o hace
        es una Consecuencia. Si una frase contiene el hecho y su interpretación, lleva las dos
        etiquetas.
    aliases:
      - Activating events
      - 诱发事件
      - 激发事件
      - Evento activador

  - key: a.symptom
    name:
      en: Disease symptom
      zh: 疾病症状
      es: Síntomas de enfermedad
    definition:
      en: A physical or mental illness, its symptoms, a diagnosis, or treatment and its side
        effects, told as something the writer has to cope with.
      zh: 作者正在承受的身体或精神疾病，包括症状、诊断、治疗及其副作用。
      es: Una enfermedad física o mental, sus síntomas, un diagnóstico o un tratamiento y sus
        efectos secundarios, contados como algo que la persona tiene que sobrellevar.
    examples:
      en:
        - The migraines are back, four days in a row.
        - The new tablets make my hands shake.
      zh:
        - 偏头痛又犯了，已经连着四天。
        - 换了新药以后手一直抖。
      es:
        - Me han vuelto las migrañas, ya van cuatro días.
        - Con las pastillas nuevas me tiemblan las manos.
    not_to_confuse:
      en: A state told as the result of an event or thought is a Consequence. Ask whether the
        symptom starts the chain or ends it.
      zh: 如果某种状态是某件事或某个想法造成的，应标“情绪反应”。关键看症状是起因还是结果。
      es: Un estado que se cuenta como resultado de un hecho o de un pensamiento es una Consecuencia.
        Pregúntate si el síntoma inicia la cadena o la cierra.
    aliases:
      - Disease symptoms
      - Symptom
      - Symptoms

  - key: a.social
    name:
      en: Social relation
      zh: 社会关系
      es: Relaciones sociales
    definition:
      en: An event between the writer and relatives, friends, classmates, colleagues or other
        people, such as a quarrel, rejection, bullying, abuse or neglect.
      zh: 作者与家人、朋友、同学、同事或其他人之间发生的事，如争吵、排挤、欺凌、虐待或忽视。
      es: Un suceso entre la persona y sus familiares, amistades, compañeros u otra gente, como
        una discusión, un rechazo, acoso, maltrato o abandono.
    examples:
      en:
        - My flatmates went out without telling me again.
        - Dad shouted at me in front of the whole family.
      zh:
        - 室友们又没叫我就一起出去了。
        - 我爸当着全家人的面骂我。
      es:
        - Mis compañeras de piso han vuelto a salir sin avisarme.
        - Mi padre me gritó delante de toda la familia.
    not_to_confuse:
      en: Events with a partner, and bereavement, go under Emotional life. A guess about what
        others think is Jumping to conclusions, not an event.
      zh: 恋爱、婚姻和丧亲归入“情感”。对别人想法的猜测不是事件，应标“妄下结论”。
      es: Lo que ocurre con la pareja y los duelos van en Vida afectiva. Suponer lo que piensan
        los demás no es un hecho, sino Conclusiones precipitadas.
    aliases:
      - Social relations
      - Social relationships
      - Social
      - 人际关系

  - key: a.life
    name:
      en: Life
      zh: 生活
      es: Vida cotidiana
    definition:
      en: The practical circumstances of living, such as money, debt, housing, moving, chores,
        accidents or legal trouble.
      zh: 日常生活中的实际处境，如经济、债务、住房、搬家、家务、意外或法律纠纷。
      es: Las circunstancias prácticas de la vida, como el dinero, las deudas, la vivienda,
        una mudanza, las tareas de casa, un accidente o un problema legal.
    examples:
      en:
        - The rent went up and I am two months behind.
        - The car broke down on the way home.
      zh:
        - 房租涨了，我已经欠了两个月。
        - 回家路上车又坏了。
      es:
        - Me han subido el alquiler y ya debo dos meses.
        - Se me averió el coche de camino a casa.
    not_to_confuse:
      en: Losing a job is Study and work; the bills that follow are Life. A verdict on life
        as a whole is a Belief.
      zh: 失业属于“学习工作”，随之而来的账单属于“生活”。对整个人生的评判属于“认知歪曲”。
      es: Perder el empleo es Estudios y trabajo; las facturas que llegan después son Vida cotidiana.
        Un juicio sobre la vida entera es una Creencia.
    aliases:
      - Daily life
      - Vida

  - key: a.study_work
    name:
      en: Study and work
      zh: 学习工作
      es: Estudios y trabajo
    definition:
      en: An event or demand at school, university or work, such as exams, marks, deadlines,
        workload, looking for a job or losing one.
      zh: 学业或工作中的事件和压力，如考试、成绩、截止日期、工作量、求职或失业。
      es: Un suceso o una exigencia de los estudios o del trabajo, como exámenes, notas, plazos,
        carga de trabajo, buscar empleo o perderlo.
    examples:
      en:
        - I failed statistics for the second time.
        - I have worked late every night this month.
      zh:
        - 统计学我第二次挂科了。
        - 这个月我每天都加班到深夜。
      es:
        - He suspendido estadística por segunda vez.
        - Este mes he salido tarde del trabajo todos los días.
    not_to_confuse:
      en: A personal conflict with a classmate or colleague is Social relation. Staying away
        from school because of distress is a Behavioral effect.
      zh: 与同学、同事的私人矛盾属于“社会关系”。因为难受而不去上学属于“行为效应”。
      es: Un conflicto personal con un compañero es Relaciones sociales. Faltar a clase por
        el malestar es un Efecto conductual.
    aliases:
      - Work and study
      - 学习与工作
      - 学习和工作

  - key: a.emotional
    name:
      en: Emotional life
      zh: 情感
      es: Vida afectiva
    definition:
      en: An event in the writer's closest attachments, such as a break-up, divorce, infidelity,
        love that is not returned, or the death of someone dear.
      zh: 亲密关系和感情生活中的事件，如分手、离婚、背叛、单恋，或至亲至爱的离世。
      es: Un suceso en los vínculos más íntimos de la persona, como una ruptura, un divorcio,
        una infidelidad, un amor no correspondido o la muerte de un ser querido.
    examples:
      en:
        - She ended it after five years together.
        - My grandmother, who raised me, died in March.
      zh:
        - 在一起五年，她还是提了分手。
        - 把我带大的外婆三月走了。
      es:
        - Me dejó después de cinco años juntos.
        - Mi abuela, que fue quien me crio, murió en marzo.
    not_to_confuse:
      en: This is the event, not the feeling. The grief or anger that follows is an Emotional
        effect.
      zh: 这里标的是事件而不是感受。事后的悲伤或愤怒属于“情感效应”。
      es: Se trata del suceso, no del sentimiento. La pena o la rabia que vienen después son
        un Efecto emocional.
    aliases:
      - Emotional
      - Emotional event

  - key: b
    name:
      en: Belief
      zh: 认知歪曲
      es: Creencia
    definition:
      en: A distorted interpretation of oneself, other people or the future, which goes further
        than the facts given. Choose every kind that the sentence clearly shows, or this label
        alone if none fits.
      zh: 对自己、他人或未来的歪曲解读，结论超出了文中事实所能支持的范围。句子明确体现了哪几种就标哪几种；都不贴切时只标本项。
      es: Una interpretación distorsionada de uno mismo, de los demás o del futuro, que va más
        allá de los hechos que se cuentan. Marca todos los tipos que la frase muestre con claridad,
        o solo esta etiqueta si ninguno encaja.
    examples:
      en:
        - Nothing I do ever works out.
        - They would all be happier without me.
      zh:
        - 我做什么都不会有好结果。
        - 没有我，他们都会过得更好。
      es:
        - Nada de lo que hago sale bien.
        - Todos serían más felices sin mí.
    not_to_confuse:
      en: A painful but realistic thought is not a distortion. A feeling with no conclusion
        drawn from it is a Consequence.
      zh: 痛苦但符合实际的想法不算歪曲。只表达感受、没有据此下结论的，属于“情绪反应”。
      es: Un pensamiento doloroso pero realista no es una distorsión. Un sentimiento del que
        no se saca ninguna conclusión es una Consecuencia.
    aliases:
      - Beliefs
      - Cognitive distortion
      - 信念
      - 认知扭曲
      - Creencias

  - key: b.all_or_nothing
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

  - key: b.overgeneralization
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

  - key: b.mental_filter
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

  - key: b.disqualifying_positive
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

  - key: b.jumping_to_conclusions
    name:
      en: Jumping to conclusions
      zh: 妄下结论
      es: Conclusiones precipitadas
    definition:
      en: Settling on a bad conclusion without evidence, either about what others think (mind
        reading) or about what will happen (fortune telling).
      zh: 没有根据就认定一个消极结论，包括断定别人的想法（读心术）和断言未来的结果（先知错误）。
      es: Dar por cierta una conclusión negativa sin pruebas, ya sea sobre lo que piensan los
        demás (lectura del pensamiento) o sobre lo que va a pasar (adivinación del futuro).
    examples:
      en:
        - She hasn't replied, so she must be sick of me.
        - I know I will never get better.
      zh:
        - 她没回消息，肯定是烦我了。
        - 我知道我这病永远好不了。
      es:
        - No me ha contestado, seguro que está harta de mí.
        - Sé que nunca voy a mejorar.
    not_to_confuse:
      en: What someone really said is an Activating event. If the only proof offered is a feeling,
        choose Emotional reasoning.
      zh: 别人确实说过的话属于“触发性事件”。如果唯一的依据是自己的感觉，标“情绪化推理”。
      es: Lo que alguien dijo de verdad es un Acontecimiento activador. Si la única prueba es
        un sentimiento, elige Razonamiento emocional.
    aliases:
      - Sacar conclusiones precipitadas
      - Inferencia arbitraria

  - key: b.magnification
    name:
      en: Magnification and minimization
      zh: 放大和缩小
      es: Magnificación y minimización
    definition:
      en: Making a mistake, flaw or setback far larger than it is, up to a catastrophe, or shrinking
        one's own strengths and needs until they seem trivial.
      zh: 把失误、缺点或挫折看得远比实际严重，甚至当成灭顶之灾；或把自己的长处和需要看得微不足道。
      es: Agrandar un error, un defecto o un contratiempo hasta convertirlo en una catástrofe,
        o empequeñecer las propias cualidades y necesidades hasta que parecen insignificantes.
    examples:
      en:
        - I sent the wrong file, my career is over.
        - Next to theirs, my skills are tiny.
      zh:
        - 发错了一个文件，我的前途全完了。
        - 跟他们比，我这点本事不值一提。
      es:
        - Envié el archivo equivocado, se acabó mi carrera.
        - Al lado de lo suyo, lo que yo sé hacer es poca cosa.
    not_to_confuse:
      en: A strong reaction to something truly grave is no distortion. Explaining away one particular
        success is Disqualifying the positive.
      zh: 对确实严重的事反应强烈不算歪曲。找理由说某次具体的成功不算数，属于“否定正面思考”。
      es: Una reacción intensa ante algo realmente grave no es una distorsión. Buscarle una
        excusa a un logro concreto es Descalificar lo positivo.
    aliases:
      - Magnification
      - Magnification and minimisation
      - Catastrophizing
      - 放大与缩小
      - 放大

  - key: b.emotional_reasoning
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

  - key: b.should_statements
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

  - key: b.labeling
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

  - key: b.blaming
    name:
      en: Blaming oneself or others
      zh: 罪责归己/他
      es: Culparse o culpar a otros
    definition:
      en: Putting the whole fault on oneself, or on someone else, for something that had many
        causes or was beyond that person's control.
      zh: 事情有多方面原因，或并非某个人所能控制，却把责任全部归到自己或他人身上。
      es: Cargar toda la culpa sobre uno mismo, o sobre otra persona, por algo que tuvo muchas
        causas o que no dependía de ella.
    examples:
      en:
        - My parents' divorce was all my fault.
        - Everything wrong in my life is because of him.
      zh:
        - 爸妈离婚全都是我的错。
        - 我的人生变成这样全怪他。
      es:
        - El divorcio de mis padres fue todo culpa mía.
        - Todo lo malo de mi vida es por su culpa.
    not_to_confuse:
      en: Taking a fair share of responsibility is no distortion, nor is holding an abuser responsible
        for abuse.
      zh: 承担合理的那部分责任不算歪曲；指出施害者应对伤害负责也不算。
      es: Asumir una parte justa de responsabilidad no es una distorsión, como tampoco lo es
        responsabilizar del maltrato a quien lo cometió.
    aliases:
      - Blaming
      - Blaming oneself/others
      - Blaming self or others
      - 罪责归己／他
      - 罪责归己或归他
      - Culpabilización

  - key: c
    name:
      en: Consequence
      zh: 情绪反应
      es: Consecuencia
    definition:
      en: What the writer feels or does as a result of an event and what they believe about
        it. The cause need not be in the same sentence.
      zh: 事件以及对事件的看法给作者带来的感受或行为。原因不必出现在同一句话里。
      es: Lo que la persona siente o hace a raíz de un acontecimiento y de lo que cree sobre
        él. La causa no tiene por qué estar en la misma frase.
    examples:
      en:
        - I have felt empty ever since.
        - I stopped answering everyone's messages.
      zh:
        - 从那以后我心里一直空落落的。
        - 谁的消息我都不回了。
      es:
        - Desde entonces me siento vacía.
        - He dejado de contestar los mensajes de todo el mundo.
    not_to_confuse:
      en: '"I feel that I am worthless" states a Belief, although it says "feel". What other
        people do is an Activating event.'
      zh: “我觉得自己一文不值”虽然有“觉得”，表达的却是“认知歪曲”。别人的行为属于“触发性事件”。
      es: «Siento que no valgo nada» expresa una Creencia, aunque diga «siento». Lo que hacen
        otras personas es un Acontecimiento activador.
    aliases:
      - Consequences
      - 结果
      - 后果
      - Consecuencias

  - key: c.emotional
    name:
      en: Emotional effect
      zh: 情感效应
      es: Efecto emocional
    definition:
      en: A feeling or mood that follows, such as sadness, fear, anger, shame, loneliness, numbness
        or despair. A wish to die, with no act or preparation, belongs here.
      zh: 随之产生的情绪或心境，如悲伤、恐惧、愤怒、羞耻、孤独、麻木或绝望。只有想死的念头、没有行动或准备的，也归入此项。
      es: Un sentimiento o estado de ánimo resultante, como tristeza, miedo, rabia, vergüenza,
        soledad, embotamiento o desesperación. El deseo de morir, sin actos ni preparativos,
        va aquí.
    examples:
      en:
        - I am so ashamed and so tired.
        - I'm scared all the time now.
      zh:
        - 我好羞愧，也好累。
        - 现在我整天都很害怕。
      es:
        - Siento muchísima vergüenza y no puedo más.
        - Ahora tengo miedo todo el tiempo.
    not_to_confuse:
      en: The break-up or loss itself is Emotional life. Using the feeling as proof of something
        is Emotional reasoning.
      zh: 分手或丧亲这件事本身属于“情感”。把感受当作证据来下结论属于“情绪化推理”。
      es: La ruptura o la pérdida en sí son Vida afectiva. Usar el sentimiento como prueba de
        algo es Razonamiento emocional.
    aliases:
      - Emotional effects
      - Emotional consequence
      - 情绪效应
      - Consecuencia emocional

  - key: c.behavioral
    name:
      en: Behavioral effect
      zh: 行为效应
      es: Efecto conductual
    definition:
      en: Something the writer does, prepares to do or stops doing as a result, such as crying,
        withdrawing, avoiding, drinking, self-harm or a suicide attempt.
      zh: 作者因此做出、准备去做或不再去做的事，如哭泣、退缩、回避、酗酒、自伤或尝试自杀。
      es: Algo que la persona hace, se prepara para hacer o deja de hacer como resultado, por
        ejemplo llorar, aislarse, evitar, beber, autolesionarse o intentar suicidarse.
    examples:
      en:
        - I haven't left my room in a week.
        - I drink every night until I fall asleep.
      zh:
        - 我已经一个星期没出房门了。
        - 每天晚上都把自己灌醉才睡。
      es:
        - Llevo una semana sin salir de mi cuarto.
        - Bebo todas las noches hasta quedarme dormido.
    not_to_confuse:
      en: A feeling or wish with no action is an Emotional effect. A symptom told as the starting
        problem is a Disease symptom.
      zh: 只有感受或念头、没有行动的属于“情感效应”。作为起因来讲述的症状属于“疾病症状”。
      es: Un sentimiento o un deseo sin acción es un Efecto emocional. Un síntoma contado como
        el problema de partida va en Síntomas de enfermedad.
    aliases:
      - Behavioural effect
      - Behavioral effects
      - Behavioral consequence
      - Consecuencia conductual

  - key: d
    name:
      en: Disputation
      zh: 驳斥
      es: Debate
    definition:
      en: The writer pushes back against their own negative belief or urge, whether or not it
        works.
      zh: 作者对自己的消极信念或冲动提出反驳，无论是否奏效。
      es: La persona cuestiona su propia creencia negativa o su impulso, lo consiga o no.
    examples:
      en:
        - Maybe it isn't as bad as I think.
        - I keep telling myself to hold on.
      zh:
        - 也许事情没有我想的那么糟。
        - 我一直告诉自己再撑一撑。
      es:
        - Quizá no sea tan grave como pienso.
        - No paro de decirme que aguante.
    not_to_confuse:
      en: Arguing with another person is an Activating event. Advice from others counts only
        if the writer takes it up.
      zh: 与别人争论属于“触发性事件”。别人的劝告，只有作者拿来反驳自己的想法时才算。
      es: Discutir con otra persona es un Acontecimiento activador. Los consejos ajenos solo
        cuentan si la persona los hace suyos.
    aliases:
      - Dispute
      - Disputing
      - 反驳
      - Refutación
      - Disputa

  - key: d.habitual
    name:
      en: Habitual disputation
      zh: 习惯性驳斥
      es: Debate habitual
    definition:
      en: An automatic push-back that does not examine the belief, such as stock encouragement,
        an order to stop thinking, or a reason to go on that is doubted at once. The belief
        stays as it was.
      zh: 不假思索、没有检验信念本身的反驳，如套话式的自我鼓励、命令自己别想了，或刚说出口又被自己怀疑的理由。原有信念并未动摇。
      es: Una réplica automática que no examina la creencia, como darse ánimos con frases hechas,
        obligarse a no pensar o dar una razón para seguir que enseguida se pone en duda. La
        creencia queda igual.
    examples:
      en:
        - I tell myself it will be fine, not that I believe it.
        - Stop overthinking and just get on with it.
      zh:
        - 我跟自己说会好起来的，虽然我也不信。
        - 别想那么多了，忍忍就过去了。
      es:
        - Me digo que todo irá bien, aunque no me lo creo.
        - Deja de darle vueltas y tira para adelante.
    not_to_confuse:
      en: If the writer gives evidence or another explanation, and keeps to it, choose Effective
        disputation.
      zh: 如果作者给出了证据或另一种解释，并且没有随即推翻，标“有效驳斥”。
      es: Si la persona aporta pruebas u otra explicación, y la mantiene, elige Debate eficaz.
    aliases:
      - Habitual
      - Refutación habitual

  - key: d.effective
    name:
      en: Effective disputation
      zh: 有效驳斥
      es: Debate eficaz
    definition:
      en: A deliberate challenge to the belief that uses evidence, logic or another explanation,
        and reaches a more balanced view.
      zh: 有意识地用证据、逻辑或另一种解释来质疑原有信念，并得出更平衡的看法。
      es: Un cuestionamiento deliberado de la creencia, con pruebas, lógica u otra explicación,
        que lleva a una visión más equilibrada.
    examples:
      en:
        - I failed one exam but passed five, so I am not bad at everything.
        - She may just be busy, since she was slow to reply last exam season too.
      zh:
        - 挂了一门，但另外五门都过了，我并不是样样都不行。
        - 她可能只是忙，上次考试周她也回得很慢。
      es:
        - Suspendí un examen pero aprobé cinco, así que no se me da mal todo.
        - Puede que solo esté ocupada, en los últimos exámenes también tardaba en contestar.
    not_to_confuse:
      en: Cheering oneself up with no reason given is Habitual disputation. Good news that challenges
        no belief takes no label here.
      zh: 没有理由的自我打气属于“习惯性驳斥”。没有针对任何信念的好消息不标此项。
      es: Animarse sin dar razones es Debate habitual. Una buena noticia que no cuestiona ninguna
        creencia no lleva esta etiqueta.
    aliases:
      - Effective
      - Refutación eficaz
      - Debate efectivo
