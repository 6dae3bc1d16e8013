"""How a list item starts."""

import re

# Word draws its bullets with private-use characters.
BULLET = "[•‣◦●○■□▪▫◆◇►▶➢➤✓✔·∙\ue000-\uf8ff]\\s*"
CLEAR_MARK = rf"{BULLET}|\(?(?:\d{{1,2}}|[a-h]|i{{1,3}}|i?[vx]|vi{{1,3}})[.)]\s+"
ITEM_MARK = re.compile(rf"{CLEAR_MARK}|[-–*]\s+")
