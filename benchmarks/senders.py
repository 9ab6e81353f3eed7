"""Two ways of sending one request, which both count only the seconds that it takes."""

import json
import shutil
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

from harness.servers import ROOT

_PACKAGE = ROOT / "openapi/typescript"
_BRIDGE = """
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createClient, upload } from "./dist/index.js";

const api = createClient({ baseUrl: process.argv[1], onWarning() {} });
for await (const line of createInterface({ input: process.stdin })) {
  const { method, route, path, query, body, file, raw } = JSON.parse(line);
  const began = performance.now();
  const content = file ? upload(new Blob([readFileSync(file)])) : { body: body ?? undefined };
  const parseAs = raw ? "arrayBuffer" : "json";
  const { data } = await api[method](route, { params: { path, query }, parseAs, ...content });
  console.log(JSON.stringify([(performance.now() - began) / 1000, data]));
}
"""


class Http:
    """The standard library's client, which adds next to nothing of its own."""

    def __init__(self, url):
        self.seconds = 0.0
        self._connection = HTTPConnection(url.removeprefix("http://"), timeout=600)

    def __call__(self, method, route, query=None, body=None, file=None, raw=False, **path):
        began, headers = perf_counter(), {}
        content = body and json.dumps(body).encode()
        if file:
            headers["Content-Type"] = "multipart/form-data; boundary=edge"
            head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
            content = head + Path(file).read_bytes() + b"\r\n--edge--\r\n"
        target = f"{route.format(**path)}?{urlencode(query or {})}"
        self._connection.close()  # The service may have closed it, after a long pause.
        self._connection.request(method, target, content, headers)
        response = self._connection.getresponse()
        answer = response.read()
        assert response.status < 300, answer
        answer = answer if raw else json.loads(answer)
        self.seconds += perf_counter() - began
        return answer


class TypeScript:
    """The TypeScript client, compiled into `folder`, in one Node process."""

    available = bool(shutil.which("node")) and (_PACKAGE / "node_modules").is_dir()

    def __init__(self, url, folder):
        self.seconds = 0.0
        compiler = _PACKAGE / "node_modules/.bin/tsc"
        subprocess.run([compiler, "-p", _PACKAGE, "--outDir", folder / "dist"], check=True)
        shutil.copy(_PACKAGE / "package.json", folder)
        (folder / "node_modules").symlink_to(_PACKAGE / "node_modules")
        self.process = subprocess.Popen(
            ["node", "--input-type=module", "--eval", _BRIDGE, url],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __call__(self, method, route, query=None, body=None, file=None, raw=False, **path):
        request = {"method": method, "route": route, "path": path, "query": query or {}}
        request |= {"body": body, "file": file and str(file), "raw": raw}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        seconds, answer = json.loads(self.process.stdout.readline())
        self.seconds += seconds
        return answer
