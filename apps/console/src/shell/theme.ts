import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  black: '#1b1c22',
  fontFamily:
    '"Inter Variable", ui-sans-serif, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  fontSizes: { xs: '0.75rem', sm: '0.8438rem', md: '0.9063rem', lg: '1.0625rem', xl: '1.25rem' },
  radius: { xs: '3px', sm: '4px', md: '6px', lg: '10px', xl: '16px' },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.3125rem', lineHeight: '1.3' },
      h2: { fontSize: '0.9688rem', lineHeight: '1.4' },
      h3: { fontSize: '0.875rem', lineHeight: '1.4' },
      h4: { fontSize: '0.8125rem', lineHeight: '1.4' },
    },
  },
  colors: {
    // prettier-ignore
    brand: ['#f0f1ff', '#e1e2fe', '#c6c8fb', '#adb0f8', '#9a9df5', '#7174e8', '#4f52d9', '#4244c2', '#3739a3', '#2c2d80'],
    // prettier-ignore
    dark: ['#e6e7eb', '#c3c5cd', '#a0a3ae', '#70737f', '#33353d', '#2a2c33', '#202127', '#17181c', '#101114', '#0b0b0d'],
  },
  components: {
    InputWrapper: { styles: { label: { fontWeight: 500, marginBottom: 3 } } },
    Button: { defaultProps: { fw: 500 } },
    Badge: { defaultProps: { variant: 'light', tt: 'none', fw: 500, radius: 'sm' } },
    Card: { defaultProps: { withBorder: true, radius: 'lg', bg: 'var(--mantine-color-body)' } },
    Modal: { defaultProps: { radius: 'lg', closeButtonProps: { 'aria-label': 'Close' } } },
    Drawer: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } },
    Notification: { defaultProps: { closeButtonProps: { 'aria-label': 'Dismiss' } } },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
    Tooltip: { defaultProps: { openDelay: 400, fz: 'xs' } },
  },
});

/** Each has a contrast of 4.5 or more on white and on its own tint, which Mantine's shades lack. */
const INKS = {
  gray: '#535863',
  red: '#b91c28',
  orange: '#a3420a',
  yellow: '#7f5600',
  green: '#176c33',
  teal: '#0a6b57',
  cyan: '#0b6577',
  blue: '#155cb0',
  violet: '#5f3dc4',
  grape: '#862e9c',
};

const inks = (roles: string[]): Record<string, string> =>
  Object.fromEntries(
    Object.entries(INKS).flatMap(([name, ink]) =>
      roles.map((role) => [`--mantine-color-${name}-${role}`, ink]),
    ),
  );

export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...inks(['filled', 'filled-hover', 'text', 'light-color', 'outline']),
    '--mantine-color-dimmed': '#5f6470',
    '--mantine-color-placeholder': '#6d727e',
    '--mantine-color-error': INKS.red,
    '--mantine-color-default-border': '#e1e2e7',
    '--surface-sunken': '#f7f7f9',
    '--surface-hover': '#f0f0f4',
    '--surface-selected': '#e9e9f2',
  },
  dark: {
    ...inks(['filled', 'filled-hover']),
    '--mantine-color-dimmed': '#a0a3ae',
    '--mantine-color-placeholder': '#9093a0',
    '--mantine-color-error': '#ff8f8f',
    '--mantine-color-default-border': '#2d2f37',
    '--surface-sunken': '#101114',
    '--surface-hover': '#1e1f25',
    '--surface-selected': '#272932',
  },
});
