"""This hook of the package's build puts the compiled kernels in the wheel."""

import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":  # a checkout builds on first use
            return
        sys.path.insert(0, self.root)
        from hexgrid.support.jit import product

        file = Path(self.folder.name, product.file_name())
        try:
            product.write(file, product.machine_code())
        except product.BuildFailed as error:
            self.app.display_warning(f"This wheel has no compiled kernels: {error}")
            return
        build_data["force_include"][str(file)] = f"hexgrid/support/jit/{file.name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
