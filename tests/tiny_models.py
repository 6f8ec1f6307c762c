"""Randomly initialised models of the papers' architectures, small enough to train in seconds."""

import string

import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

SPECIAL = {
    "pad_token": "[PAD]",
    "eos_token": "[SEP]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "mask_token": "[MASK]",
}
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
BART_SIZES = {"d_model": 16} | {
    f"{side}_{name}": 2
    for side in ("encoder", "decoder")
    for name in ("layers", "attention_heads", "ffn_dim")
}
ARCHITECTURES = {
    "ernie": (transformers.AutoModelForMaskedLM, SIZES),
    "roberta": (transformers.AutoModel, SIZES),
    "pegasus": (transformers.AutoModelForSeq2SeqLM, BART_SIZES),
    "bart": (transformers.AutoModelForSeq2SeqLM, BART_SIZES),
    "t5": (
        transformers.AutoModelForSeq2SeqLM,
        {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2},
    ),
    "llama": (transformers.AutoModelForCausalLM, SIZES | {"num_hidden_layers": 1}),
}


def tiny_model(kind, folder):
    letters = string.ascii_lowercase + string.digits
    pieces = [
        *SPECIAL.values(),
        *letters,
        *string.punctuation,
        *(f"##{letter}" for letter in letters),
    ]
    backend = Tokenizer(
        models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]")
    )
    backend.normalizer, backend.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    backend.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 3))
    template = "{% for turn in messages %}{{ turn.content[:40] }}[SEP]{% endfor %}"
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, chat_template=template, **SPECIAL
    ).save_pretrained(folder)
    auto_class, sizes = ARCHITECTURES[kind]
    ids = {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 3, "decoder_start_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), **sizes, **ids)
    transformers.set_seed(0)
    auto_class.from_config(config).save_pretrained(folder)
    return folder
