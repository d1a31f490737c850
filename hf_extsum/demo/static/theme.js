// The page follows the system's light or dark mode, unless a Space's frame asks for one.
const theme = new URLSearchParams(location.search).get("__theme");
if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
