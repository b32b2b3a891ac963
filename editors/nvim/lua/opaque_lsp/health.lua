-- `:checkhealth opaque_lsp`

local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")
local trust = require("opaque_lsp.trust")

local M = {}

local DOCTOR_PATIENCE_MS = 60000

---@param health "ok"|"warning"|"error"
---@param finding string
---@param fix? string
local function report(health, finding, fix)
  ({ ok = vim.health.ok, warning = vim.health.warn, error = vim.health.error })[health](finding, fix)
end

---@param program string
---@param folder string
local function check_tools(program, folder)
  vim.health.start("Tools")
  local doctor = vim.system({ program, "doctor", "--format=json" }, { cwd = folder }):wait(DOCTOR_PATIENCE_MS)
  local is_json, answer = pcall(vim.json.decode, doctor.stdout or "")
  if not is_json then
    return report("error", "`opaque-lsp doctor` gave no answer", doctor.stderr)
  end
  for _, check in ipairs(answer.checks) do
    report(check.health, check.subject .. ": " .. check.finding, protocol.optional(check.mend))
  end
end

---@param client vim.lsp.Client
local function check_client(client)
  local status = server.status(client)
  local state = status.state == "ready" and status.solver and ("ready, with the %s solver"):format(status.solver)
  report(status.health, status.message or state or status.state)
end

function M.check()
  vim.health.start("Server")
  if vim.fn.has("nvim-0.11") == 0 then
    return report("error", "this plugin needs Neovim 0.11 or later")
  end
  local command = vim.lsp.config[server.NAME].cmd
  local program = type(command) == "table" and command[1] or server.program()
  if vim.fn.executable(program) == 0 then
    local fix = "Run `cargo install --locked --path server` in a checkout of opaque-lsp, "
      .. "or put the program from a release archive on PATH."
    return report("error", ("there is no program `%s`"):format(program), fix)
  end
  local version = vim.system({ program, "--version" }):wait().stdout
  report("ok", ("%s, at %s"):format(vim.trim(version or ""), vim.fn.exepath(program)))

  local client = server.client()
  if client then
    check_client(client)
  elseif vim.lsp.is_enabled(server.NAME) then
    vim.health.info("not running: it starts with the first Rust file")
  else
    report("warning", "not enabled", 'Add `vim.lsp.enable("opaque_lsp")` to your configuration.')
  end
  check_tools(program, trust.folder_for_tools())
end

return M
