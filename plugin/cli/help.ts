export const HELP = `Usage: dsh-chrome <command> [options]

Commands
  setup    Stage and pair the extension, and install the plugin into DSH. Repeat it to upgrade.
             --profile NAME    the DSH profile (default: web)
             --port N          move the relay to another loopback port
             --wait SECONDS    how long to wait for Chrome (default: 300 in a terminal, else 5)
             --code            print the pairing code, for a Chrome that cannot read this disk
             --no-plugin       leave DSH alone, for use over MCP only
  doctor   Check each link from DSH to Chrome, and say how to mend it. Exits 1 if one is broken.
             --profile NAME, --no-plugin, and the browser options
  demo     Have a DSH agent file a ticket on a bundled site, in a launched browser.
             --headless, --chrome-path PATH, --browser-arg=ARG
  mcp      Serve the tools over stdio. Takes the browser options.
             --session NAME    keep evidence under this name, to recall it after a restart

Browser options
  --chrome-profile NAME    which of your Chrome profiles, by its name in the side panel
  --launch                 use a new, empty browser instead of your own Chrome
  --headless               launched only: no window, so nobody can be asked
  --chrome-path PATH       launched only: the browser to start
  --allow SITE[=LEVEL]     launched only, repeatable: grant read, act (default) or script
  --browser-arg=ARG        launched only, repeatable: a flag for the browser
  --mode MODE              read-only, standard, autonomous or (launched only) unrestricted
  --tool-surface SURFACE   core (default), indexed or flat

State is kept in $DSH_HOME/data/chrome-agent. DSH_HOME defaults to ~/.dsh.`;
