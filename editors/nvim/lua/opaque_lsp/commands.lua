-- The subcommands of `:OpaqueLsp`.

local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")

local M = {}

local SOLVERS = { "auto", "old", "next" }

---@type table<string, fun(client: vim.lsp.Client, argument?: string)>
local subcommands = {}

function subcommands.explain(client)
  require("opaque_lsp.explanation").open(client, vim.lsp.util.make_position_params(0, client.offset_encoding))
end

function subcommands.future(client)
  require("opaque_lsp.future").open(client, vim.lsp.util.make_position_params(0, client.offset_encoding))
end

function subcommands.skipped(client)
  local items = {}
  for _, body in ipairs(server.status(client).skippedBodies or {}) do
    local item = vim.lsp.util.locations_to_items({ body.location }, client.offset_encoding)[1]
    table.insert(items, vim.tbl_extend("force", item, { text = body.reason }))
  end
  if #items == 0 then
    return server.notify("no body is skipped so far")
  end
  vim.fn.setqflist({}, " ", { title = "Skipped bodies", items = items })
  vim.cmd("botright copen " .. math.min(#items + 1, 10))
end

function subcommands.verify(client)
  client:exec_cmd({ title = "Verify with rustc", command = protocol.VERIFY, arguments = { vim.uri_from_bufnr(0) } })
end

function subcommands.reload(client)
  client:exec_cmd({ title = "Reload", command = protocol.RELOAD })
end

function subcommands.solver(_, name)
  if not name then
    vim.notify(require("opaque_lsp").status())
  elseif vim.list_contains(SOLVERS, name) then
    require("opaque_lsp").configure({ solver = name })
  else
    server.notify(
      ("no solver is named `%s`: choose %s"):format(name, table.concat(SOLVERS, ", ")),
      vim.log.levels.ERROR
    )
  end
end

---@return string[]
local function names()
  local keys = vim.tbl_keys(subcommands)
  table.sort(keys)
  return keys
end

---@param name string
---@param argument? string
function M.run(name, argument)
  local client = server.client(0)
  if not subcommands[name] then
    server.notify(
      ("no command is named `%s`: choose %s"):format(name, table.concat(names(), ", ")),
      vim.log.levels.ERROR
    )
  elseif not client then
    server.notify("the server is not attached to this buffer: see `:checkhealth opaque_lsp`", vim.log.levels.ERROR)
  else
    subcommands[name](client, argument)
  end
end

---@param prefix string
---@param command_line string
---@return string[]
function M.complete(prefix, command_line)
  local subcommand = command_line:match("Op%a*%s+(%S+)%s")
  return vim.tbl_filter(function(word)
    return vim.startswith(word, prefix)
  end, not subcommand and names() or subcommand == "solver" and SOLVERS or {})
end

return M
