"""hashcat passes its self-test and finds the word behind digests that hashlib has just made."""
import hashlib

from conformance.clients.support import output_of

WORD = b"weft"

for mode, algorithm in [(0, "md5"), (1400, "sha256")]:
    digest = hashlib.new(algorithm, WORD).hexdigest()
    # hashcat wants --force for a driver whose vendor it does not know.
    found = output_of("hashcat", "--quiet", "--force", "--potfile-disable", "--opencl-device-types=1",
                      "--optimized-kernel-enable", f"--hash-type={mode}", "--attack-mode=3", digest, "?l" * len(WORD))
    assert found.split() == [digest.encode() + b":" + WORD], found
