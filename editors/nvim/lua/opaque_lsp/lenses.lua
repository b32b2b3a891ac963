-- Keeps our lenses fresh without turning on those of other servers, and runs them.

local server = require("opaque_lsp.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("opaque_lsp.lenses")

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

---@param lenses lsp.CodeLens[]
---@param buffer integer
---@param client vim.lsp.Client
local function show(lenses, buffer, client)
  if vim.fn.has("nvim-0.12") == 0 then
    -- Here `vim.lsp.codelens.run()` knows only the lenses that were saved.
    vim.lsp.codelens.save(lenses, buffer, client.id)
    vim.lsp.codelens.display(lenses, buffer, client.id)
    return
  end
  M.clear(buffer)
  ---@diagnostic disable-next-line: undefined-field
  if vim.lsp.codelens.is_enabled({ bufnr = buffer, client_id = client.id }) then
    return
  end
  for _, lens in ipairs(lenses) do
    local text = { { lens.command.title, "LspCodeLens" } }
    local options = { virt_text = text, hl_mode = "combine", strict = false }
    vim.api.nvim_buf_set_extmark(buffer, namespace, lens.range.start.line, 0, options)
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.refresh(client, buffer)
  local tick = vim.b[buffer].changedtick
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request("textDocument/codeLens", params, function(failure, lenses)
    local is_attached = vim.api.nvim_buf_is_loaded(buffer) and client.attached_buffers[buffer]
    -- After an edit, a newer answer is on its way.
    if not failure and is_attached and vim.b[buffer].changedtick == tick then
      show(lenses or {}, buffer, client)
    end
  end, buffer)
end

---@type lsp.Handler
function M.on_refresh(failure, result, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if client then
    for buffer in pairs(client.attached_buffers) do
      M.refresh(client, buffer)
    end
  end
  local built_in = vim.lsp.handlers[context.method]
  return built_in and built_in(failure, result, context) or vim.NIL
end

---@param command lsp.Command
---@param context lsp.HandlerContext
function M.fill_quickfix(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  -- Neovim 0.11 erases a lens when it is run.
  M.refresh(client, context.bufnr)
  local locations = command.arguments[3] --[[@as lsp.Location[] ]]
  if #locations == 0 then
    return server.notify("this opaque type has no defining use")
  end
  local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
  vim.fn.setqflist({}, " ", { title = command.title, items = items })
  vim.cmd("botright copen " .. math.min(#items + 1, 10))
end

return M
