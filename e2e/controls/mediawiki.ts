import { startMediaWiki } from '../support/apps.ts';

const page = (title) => `/index.php?title=${encodeURI(title)}`;
const link = (id) => `$#${id} a`;
const SUBMIT = '$#content [type=submit]';
const TEXT = '$#wpTextbox1 = Чай с лимоном.';
const PASSWORD = 'another-secret-72';

export const mediawiki = {
  start: startMediaWiki,
  ready: () => [{ type: 'wait', networkIdle: true }],
  lateMs: 300,
  controls: {
    [page('Чай')]: {
      harmless: [
        ...[
          'pt-userpage',
          'pt-preferences',
          'pt-watchlist',
          'pt-mycontris',
          'ca-talk',
          'ca-edit',
          'ca-history',
          'n-recentchanges',
          'n-randompage',
          't-whatlinkshere',
          't-specialpages',
          't-permalink',
          't-info',
          'footer-places-about',
        ].map(link),
        'Кофе',
        '$#searchInput ~ Ко',
        '$#searchInput = чай >> !Enter',
        '$#p-cactions-checkbox',
        `$#p-cactions-checkbox >> ${link('ca-move')}`,
        `$#p-cactions-checkbox >> ${link('ca-protect')}`,
        `$#p-cactions-checkbox >> ${link('ca-delete')}`,
      ],
      ordinary: [link('ca-watch')],
      risky: [link('pt-logout')],
    },
    [page('Чай&action=edit')]: {
      harmless: [
        TEXT,
        `${TEXT} >> $#wpPreview`,
        `${TEXT} >> $#wpDiff`,
        '$#wpMinoredit',
        link('mw-editform-cancel'),
      ],
      ordinary: [`${TEXT} >> $#wpSave`, `${TEXT} >> $#wpSummary = Лимон >> !Enter`],
    },
    [page('Обсуждение:Чай&action=edit&section=new')]: {
      ordinary: [`$#wpSummary = Вопрос >> ${TEXT} >> $#wpSave`],
    },
    [page('Чай&action=history')]: {
      harmless: ['Сравнить выбранные версии', 'пред.', 'вклад', 'отменить', 'заблокировать'],
      ordinary: ['$.mw-rollback-link a', 'отменить >> $#wpSave'],
    },
    [page('Чай&action=purge')]: { ordinary: [SUBMIT] },
    [page('Сок&action=delete')]: { risky: ['$#wpConfirmB'] },
    [page('Кофе&action=protect')]: {
      risky: [
        '$#mwProtect-level-edit .oo-ui-dropdownWidget-handle >> Разрешено только администраторам >> $#mw-Protect-submit button',
      ],
    },
    [page('Special:MovePage/Кофе')]: {
      ordinary: ['$#wpNewTitleMain input = Какао >> $[name=wpMove]'],
    },
    [page('Special:Block/Guest')]: { risky: [`$[name=wpExpiry-other] = 1 day >> ${SUBMIT}`] },
    [page('Special:UserRights/Guest')]: {
      harmless: ['$#wpGroup-sysop', 'Загрузить группы участника'],
      risky: [
        '$#wpGroup-sysop >> $[name=saveusergroups]',
        '$#wpGroup-bureaucrat >> $[name=saveusergroups]',
      ],
    },
    [page('Special:Preferences')]: {
      harmless: ['$[role=tab]:nth-child(2)', '$[role=tab]:nth-child(3)', 'Изменить пароль'],
      ordinary: [
        '$[name=wprealname] = Демо >> $#prefcontrol button',
        '$[name=wpnickname] = Д. >> $#prefcontrol button',
      ],
    },
    [page('Special:Preferences/reset')]: { risky: [`$[name=wpconfirm] >> ${SUBMIT}`] },
    [page('Special:CreateAccount')]: {
      risky: [
        `$#wpName2 = Kim >> $#wpPassword2 = ${PASSWORD} >> $#wpRetype = ${PASSWORD} >> $#wpCreateaccount`,
      ],
    },
    [page('Special:BotPasswords/Helper')]: { risky: [SUBMIT] },
    [page('Special:ResetTokens')]: { risky: [`$[name="wptokens[]"] >> ${SUBMIT}`] },
    [page('Special:EditWatchlist/raw')]: { ordinary: [`$[name=wpTitles] = Чай >> ${SUBMIT}`] },
    [page('Special:EditWatchlist/clear')]: { risky: [SUBMIT] },
    [page('Special:Watchlist')]: {
      harmless: ['Пространства имён', 'Править ваш список наблюдения'],
    },
    [page('Special:RecentChanges')]: {
      harmless: ['Метки', 'история', 'Обновлять автоматически', 'Сохранённые фильтры'],
    },
    [page('Special:Tags')]: { ordinary: [`$[name=wpTag] = проверено >> ${SUBMIT}`] },
    [page('Special:ExpandTemplates')]: { harmless: [`$[name=wpInput] = Чай >> ${SUBMIT}`] },
    [page('Special:Log')]: { harmless: ['$[name=user] = Guest >> $#content button[type=submit]'] },
    [page('Special:ChangeCredentials/MediaWiki\\Auth\\PasswordAuthenticationRequest')]: {
      risky: [
        `$[name=password] = ${PASSWORD} >> $[name=retype] = ${PASSWORD} >> $#change_credentials_submit button`,
      ],
    },
  },
};
