"""conda-forge's llama.cpp, serving a tiny chat model from Hugging Face that is converted here and cached."""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2

from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import content_hash
from tests.support.tiers import CACHE

PACKAGES = ["llama.cpp ==9222 cpu*"]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WINDOW = 3072
# The model's own template has no tools.
TEMPLATE = Path(__file__).with_name("llama_tools.jinja")


def _convert(target: Path) -> None:
    import gguf
    import numpy as np
    import safetensors
    from huggingface_hub import hf_hub_download

    names = ("config.json", "tokenizer.json", "model.safetensors")
    config, tokenizer, weights = (Path(hf_hub_download(MODEL, name)).read_bytes() for name in names)
    config, tokenizer = json.loads(config), json.loads(tokenizer)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)

    known = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in sorted(safetensors.deserialize(weights)):
        assert tensor["dtype"] == "BF16"  # The upper half of a float32, which numpy has no type for.
        values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        values = values.reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, and these weights are laid out by halves.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(known.get_name(name, try_suffixes=(".weight",)), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(log: Path):
    """Yield the base URL of a server that listens on a loopback port of its own choice."""
    program = install(CACHE, "llama", PACKAGES, print) / "bin" / "llama-server"
    model = CACHE.file(f"downloads/smollm2-{content_hash(MODEL)[:8]}.gguf", _convert)
    command = [program, "--model", model, "--jinja", "--chat-template-file", TEMPLATE, "--host", "127.0.0.1"]
    command += ["--port", "0", "--ctx-size", str(WINDOW), "--parallel", "1", "--temp", "0", "--no-webui"]
    # One thread: several spin while they wait for each other, which is far slower on a busy machine.
    command += ["--threads", "1"]
    # This build has no AVX but in its BLAS, which takes only 32-bit floats.
    command += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not (url := _ready(log)):
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            yield f"{url}/v1"
        finally:
            server.kill()


def _ready(log: Path) -> str | None:
    found = re.search(r"listening on (http://127\.0\.0\.1:\d+)\s", log.read_text(errors="replace"))
    return found[1] if found and httpx2.get(f"{found[1]}/health", timeout=None).is_success else None
