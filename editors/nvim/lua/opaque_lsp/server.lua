-- Finds the server, and knows what state it is in.

local protocol = require("opaque_lsp.protocol")

local M = { NAME = "opaque_lsp" }

---@type table<integer, opaque_lsp.Status>
local status_by_client = {}

--- An editor started from the desktop often lacks the PATH that the shell's profile sets.
---@return string
function M.program()
  local installed = vim.fs.joinpath(vim.env.CARGO_HOME or vim.fs.normalize("~/.cargo"), "bin", "opaque-lsp")
  return vim.fn.executable("opaque-lsp") == 0 and vim.fn.executable(installed) == 1 and installed or "opaque-lsp"
end

---@param buffer? integer Any buffer, if nil.
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
end

---@param client vim.lsp.Client
---@return opaque_lsp.Status
function M.status(client)
  return status_by_client[client.id] or { state = "loading", health = "ok" }
end

---@type lsp.Handler
function M.on_status(_, status, context)
  status_by_client[context.client_id] = vim.tbl_map(protocol.optional, status)
  vim.api.nvim_exec_autocmds("User", { pattern = "OpaqueLspStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify("opaque-lsp: " .. message, level)
end

return M
