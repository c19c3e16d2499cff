import re
import subprocess


def test_clinfo_gets_an_answer_to_every_query():
    result = subprocess.run(["clinfo"], capture_output=True, text=True, check=True)
    assert re.search(r"Platform Name +Weft", result.stdout)
    assert re.search(r"Device Version +OpenCL 3\.1", result.stdout)
    assert re.search(r"Preferred work group size multiple \(kernel\) +\d+", result.stdout)
    assert not re.findall(r"<.*(?:error|mismatch).*>", result.stdout)
    assert result.stderr == ""
