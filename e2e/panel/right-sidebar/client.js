// A right sidebar as newer DSH releases describe theirs: tab types, a Start tab that lists them, and a keyed slot.
window.__ModuleLoader__.load({
  id: 'right-sidebar-stand-in',
  factory(require) {
    const { createElement: h, useState } = require('react')
    const SLOT = 'sidebar.right.pane.tab'
    const style = {
      position: 'fixed',
      inset: '80px 0 0 auto',
      width: 400,
      display: 'grid',
      gridTemplateRows: 'auto 1fr',
    }

    function apply(ctx) {
      const types = new Map()
      let show
      let shown
      const openTab = (kind) => {
        if (!ctx.sessions.list.getSnapshot().current) throw new Error('sidebarRight: no session surface is mounted')
        show({ type: types.get(kind) })
      }
      const register = (type) => {
        types.set(type.kind, type)
        return () => types.delete(type.kind)
      }

      function Sidebar({ renderSlot }) {
        const [pane, setPane] = useState()
        show = setPane
        shown = pane
        if (!pane) return null
        const tab = (type) =>
          h(
            'button',
            { role: 'tab', 'aria-selected': pane.type === type, onClick: () => setPane({ type }) },
            type?.title() ?? 'Start',
          )
        const guide = [...types.values()].flatMap(({ kind, guide }) =>
          guide.map(({ id, title, description, icon }) =>
            h(
              'button',
              { key: id, onClick: () => openTab(kind) },
              h(icon, { size: 20 }),
              `${title()}: ${description()}`,
            ),
          ),
        )
        return h(
          'aside',
          { 'aria-label': 'Right sidebar', style },
          h('div', { role: 'tablist' }, tab(undefined), ...[...types.values()].map(tab)),
          pane.type ? renderSlot(SLOT, {}, { entryKey: pane.type.id }) : guide,
        )
      }

      ctx.provide('sidebarRight', {
        openTab,
        openResource: (...args) => {
          window.openedResource = args
        },
        isExpanded: () => shown !== undefined,
        active: () => shown && { id: 'tab-1', kind: shown.type?.kind ?? 'guide' },
        hide: (tabId) => tabId === 'tab-1' && show(undefined),
      })
      ctx.provide('sidebarRightTabs', { register })
      const children = { [SLOT]: { kind: 'keyed', scope: 'root' } }
      ctx.slots.inject('shell.overlay', () =>
        ctx.slots.register({ name: 'shell.overlay', id: 'sidebar', children }, Sidebar),
      )
    }
    return { inject: ['slots', 'sessions'], apply }
  },
})
