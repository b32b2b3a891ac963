local explanation = require("opaque_lsp.explanation")
local future = require("opaque_lsp.future")
local lenses = require("opaque_lsp.lenses")
local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")
local trust = require("opaque_lsp.trust")

---@type vim.lsp.Config
return {
  cmd = { server.program() },
  filetypes = { "rust" },
  -- One server finds every workspace, and reads a dependency's files as a part of the project that uses them.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  -- The first load must already know which of the project's code it may run.
  before_init = function(params, config)
    params.initializationOptions = params.initializationOptions or vim.tbl_get(config, "settings", protocol.SECTION)
  end,
  capabilities = {
    workspace = { codeLens = { refreshSupport = true } },
    experimental = {
      opaqueLsp = {
        commands = { protocol.SHOW_LOCATIONS, protocol.EXPLAIN, protocol.SHOW_FUTURE },
        status = true,
        trust = true,
        -- A link's target is concealed, but still takes room when the hover is wrapped.
        hoverLinks = false,
      },
    },
  },
  commands = {
    [protocol.SHOW_LOCATIONS] = lenses.fill_quickfix,
    [protocol.EXPLAIN] = explanation.open_for_action,
    [protocol.SHOW_FUTURE] = future.open_for_action,
  },
  handlers = {
    [protocol.STATUS_NOTIFICATION] = server.on_status,
    [protocol.TRUST_REQUEST] = trust.on_request,
    ["workspace/codeLens/refresh"] = lenses.on_refresh,
  },
}
