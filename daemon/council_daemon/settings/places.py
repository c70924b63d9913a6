"""Where the daemon keeps what is not in the vault."""

from pathlib import Path

import platformdirs

from council_daemon.faults import Fault
from council_daemon.settings.vendors import CHATGPT, CLAUDE

_APP = "council-daemon"


def settings_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.yaml"


def key_file(vendor: str = CLAUDE) -> Path:
    return settings_file().with_name({CLAUDE: "api-key", CHATGPT: "chatgpt-sign-in"}.get(vendor, f"{vendor}-api-key"))


def state_dir() -> Path:
    return platformdirs.user_state_path(_APP, appauthor=False)


def cache_dir() -> Path:
    return platformdirs.user_cache_path(_APP, appauthor=False)


def log_file() -> Path:
    """Where the service logs on macOS and Windows. Under systemd it logs to the journal."""
    return platformdirs.user_log_path(_APP, appauthor=False) / "daemon.log"


def read_if_there(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise Fault(f"{path} is not saved as UTF-8.", "Save it again with the UTF-8 encoding.") from None
    except OSError as error:
        raise Fault(f"{path} cannot be opened: {error.strerror}.", "Make it a file that you may read.") from None
